from django.urls import path

from memory.meaning import views

urlpatterns = [path("memories/<str:ref>/status/", views.status, name="memory-status")]
