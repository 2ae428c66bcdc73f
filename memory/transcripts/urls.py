from django.urls import path

from memory.transcripts import views

urlpatterns = [
    path("conversations/", views.conversations, name="conversations"),
    path("conversations/<int:turn_id>/", views.transcript, name="conversation"),
    path("memories/<str:ref>/origin/", views.origin, name="memory-origin"),
]
