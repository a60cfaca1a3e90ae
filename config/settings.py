"""Settings. Everything that an operator may change comes from the environment."""

from django.utils.functional import SimpleLazyObject

from config import environment as env

SERAI_DATA_DIR = env.data_dir()
SERAI_THREADS = env.integer("SERAI_THREADS", default=8, lowest=1, highest=256)
SERAI_REDIS_URL = env.redis_url()
SERAI_REDIS_PREFIX = env.text("SERAI_REDIS_PREFIX", "serai:")
SERAI_RATE_LIMITS = env.switch("SERAI_RATE_LIMITS", default="on")

# Each queue has workers of its own, so slow work on one never holds up another.
SERAI_QUEUE_WORKERS = {"matches": 1, "bots": 1, "ratings": 1, "webhooks": 4}

DEBUG = False
SECRET_KEY = env.text("SERAI_SECRET_KEY") or SimpleLazyObject(
    lambda: env.stored_secret_key(SERAI_DATA_DIR)
)
ALLOWED_HOSTS = [*env.items("SERAI_ALLOWED_HOSTS"), "localhost", "127.0.0.1", "[::1]"]

CORS_URLS_REGEX = r"^/api/"
CORS_ALLOWED_ORIGINS = env.items("SERAI_CORS_ORIGINS")
CORS_ALLOWED_ORIGIN_REGEXES = [r"^https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$"]
CORS_ALLOW_HEADERS = [
    "authorization",
    "content-type",
    "idempotency-key",
    "if-none-match",
    "last-event-id",
]
CORS_EXPOSE_HEADERS = ["etag", "retry-after"]

INSTALLED_APPS = [
    "apps.core",
    "apps.accounts",
    "apps.matches",
    "apps.games.caramba",
    "apps.games.caravan",
    "apps.games.caprice",
    "apps.live",
    "apps.leaderboards",
    "apps.webhooks",
    "apps.review",
    "apps.web",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "corsheaders",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "corsheaders.middleware.CorsMiddleware",
    "apps.core.middleware.serve_api",
    # Only pages get this far.
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# Static files are served from the apps' own folders, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0

DATABASES = {"default": env.database(SERAI_DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

PASSWORD_HASHERS = ["apps.accounts.passwords.Argon2Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

TIME_ZONE = "UTC"
USE_I18N = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["apps.accounts.authentication.BearerAuthentication"],
    "EXCEPTION_HANDLER": "apps.core.problems.handle_exception",
    "UNAUTHENTICATED_USER": None,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}},
}
