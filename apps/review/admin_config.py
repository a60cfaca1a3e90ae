from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    """Django's admin, with our site as its default."""

    default_site = "apps.review.site.ReviewSite"
