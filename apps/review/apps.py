from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "apps.review"

    def ready(self) -> None:
        from apps.accounts import hooks
        from apps.review import personal_data

        hooks.export_sections.add(personal_data.EXPORT_SECTION)
        hooks.erasure_steps.add(personal_data.erase)
