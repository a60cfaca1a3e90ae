from django.urls import re_path

from apps.core import pages

urlpatterns = [
    re_path(r"^docs/?$", pages.docs, name="docs"),
]
