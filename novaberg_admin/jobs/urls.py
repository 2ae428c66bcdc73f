from django.urls import path

from novaberg_admin.jobs import views

urlpatterns = [
    path("jobs/", views.background, name="background"),
    path("jobs/<int:id>/", views.progress, name="job-progress"),
]
