from django.urls import path

from apps.live import views

urlpatterns = [
    path("matches/<id:match_id>/moves", views.MoveLog.as_view()),
    path("matches/<id:match_id>/stream", views.MatchStream.as_view(), name="stream"),
    path("matches/<id:match_id>/stream-tickets", views.StreamTickets.as_view()),
]
