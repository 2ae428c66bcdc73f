from django.urls import include, path

urlpatterns = [
    path(f"{part}/", include(f"memory.world.{part}.views"))
    for part in ("themes", "facts", "objects")
]
