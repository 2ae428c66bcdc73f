"""What the product is compared with. This is the benchmark's URLconf too."""

from django.contrib import admin
from django.urls import path

from memory.stores.models import Node
from novaberg_admin import urls


def filter_by(name, narrow):
    class Filter(admin.SimpleListFilter):
        title = parameter_name = name

        def lookups(self, request, model_admin):
            # Listing every value to choose from would cost the admin a scan.
            return [(self.value(), self.value())] if self.value() else []

        def queryset(self, request, queryset):
            return narrow(queryset, self.value())

    return Filter


class NodeAdmin(admin.ModelAdmin):
    """As quick as its options make it: one table, no embeddings, no full count, no facets."""

    list_display = ["id", "text", "written_at", "entity_ids", "anchor_id", "themes"]
    list_filter = [
        filter_by("entity", lambda nodes, pk: nodes.filter(entity_ids__contains=[int(pk)])),
        filter_by("theme", lambda nodes, theme: nodes.filter(themes__contains=[theme])),
        filter_by("loose", lambda nodes, _: nodes.filter(entity_ids=[], themes=[], anchor_id=None)),
    ]
    list_per_page = 50
    ordering = ["-written_at", "-id"]
    search_fields = ["text"]
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request):
        nodes = Node.objects.filter(user_id="bench", character_id="nova", active=True)
        return nodes.order_by(*self.ordering)

    def has_view_permission(self, request, obj=None):
        return True


stock = admin.AdminSite(name="stock")
stock.register(Node, NodeAdmin)
STOCK_LIST = "/stock/stores/node/"
urlpatterns = [*urls.urlpatterns, path("stock/", stock.urls)]
