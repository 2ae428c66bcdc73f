from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.ui.serializers import MemorySerializer, paged_memories
from memory.world.actions.forgetting import forget
from memory.world.mentions import Mentions
from memory.world.serializers.mentions import ForgetInput, ForgottenSerializer
from memory.world.traces import remains
from novaberg_admin.web.api import PairAPI, list_of, written
from novaberg_admin.web.paging import Paging


class Unlinked(PairAPI):
    @extend_schema(parameters=[Paging.schema()], responses=list_of(MemorySerializer))
    def get(self, request: Request, id: int) -> Response:
        """The memories that name the entity and aren't bound to it. `bindings/` binds them."""
        unlinked = Mentions.of(self.access, id).unlinked(self.access)
        return paged_memories(request, unlinked.paged(Paging.read(request.query_params)))


class Forget(PairAPI):
    @extend_schema(request=ForgetInput.schema(), responses=ForgottenSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Retire as private what is bound to the entity or names it, in each curated pair.

        Under a `*` grant the entity is retired too. Nothing is erased.
        """
        asked, mentions = ForgetInput.read(request.data), Mentions.of(self.access, id)
        done = (forget.preview if asked.dry_run else forget)(self.access, mentions, asked.keep)
        return written(done, remains=remains(self.access, mentions, done.value, len(done.rows)))
