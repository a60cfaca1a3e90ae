from django.urls import path

from apps.accounts import views

urlpatterns = [
    path("guests", views.Guests.as_view()),
    path("players", views.Players.as_view()),
    path("players/<id:player_id>", views.PlayerDetail.as_view()),
    path("tokens", views.Tokens.as_view()),
    path("tokens/current", views.CurrentToken.as_view()),
    path("tokens/<id:token_id>", views.TokenDetail.as_view()),
    path("me", views.Me.as_view()),
    path("me/export", views.Export.as_view()),
]
