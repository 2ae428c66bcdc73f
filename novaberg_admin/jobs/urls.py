from django.urls import path

from novaberg_admin.jobs import views

urlpatterns = [
    path("jobs/<int:id>/", views.progress, name="job-progress"),
]
