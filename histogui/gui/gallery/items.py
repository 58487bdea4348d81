"""What the gallery holds, and moving through it. No widgets."""

from dataclasses import replace

from histogui.catalog.card import ModelCard
from histogui.domain.vote import Queue
from histogui.gui.background import Background
from histogui.gui.state.item import Item
from histogui.gui.state.lineup import BY_PLACE, OVERALL, Lineup, Order, line_up, orders
from histogui.gui.state.observable import Event, Value, derived
from histogui.gui.state.session import Session

_READING_MAGNIFICATION = 40


class GalleryItems:
    def __init__(self, session: Session, background: Background) -> None:
        self._session, self._background = session, background
        self._added = Value[tuple[Order, ...]](())
        self.card = derived(self._card, session.spanned)
        """Of the model that the items are from. It holds between the photographs of a case."""
        self.orders = derived(self._orders, self.card, session.model_shown, self._added)
        self.subject = derived(self._subject, self.card, session.album)
        """When it changes, the ids of the lineup change their meaning."""
        self.order = Value(OVERALL)
        self.having = Value[frozenset[str]](frozenset())
        """Only items in which the model calls all these labels are shown."""
        self.lineup = Value(Lineup())
        self.rearranged = Event[None]()
        self._afresh = True
        self._anchor = 0
        self._chosen: tuple[int, ...] = ()
        self._reached = 0
        """How many items from the start have been put to the reader, with none passed over."""
        self.awaited: Item | None = None
        """Chosen, and to be selected when its photograph has opened."""
        self.subject.on_change(self._start_afresh)
        session.model_shown.on_change(self._follow_blindness)
        self.order.on_change(self._follow_order)
        self.having.on_change(self.arrange)
        session.spanned.on_change(self._line_up)
        session.results.on_change(self._arrive)

    def add_order(self, order: Order) -> None:
        self._added.set((*self._added.value, order))

    def arrange(self) -> None:
        """Put every item in its place. Until this is called, new results only join the end."""
        self._afresh, self._chosen = True, ()
        self._line_up()

    def queue_of_selection(self) -> Queue:
        """What a reader picks out, on the slide or from further down, is no random sample."""
        queue, from_here = self.order.value.queue, self._session.selection.value == self._chosen
        drawn = queue != "random" or self._anchor < self._reached
        return queue if from_here and drawn else "browsing"

    @property
    def place(self) -> int | None:
        """Of the item that was selected last."""
        lineup, slide = self.lineup.value, self._session.slide.value
        if self.awaited:
            return lineup.place_of(self.awaited.slide, self.awaited.id)
        current = self._session.current.value
        return lineup.place_of(slide.info.fingerprint, current) if slide else None

    def upcoming(self) -> list[int]:
        """The id of the item that comes next, if it is on the slide in view."""
        lineup, place = self.lineup.value, self.place
        item = lineup.at(place + 1) if place is not None and place + 1 < len(lineup) else None
        return [item.id] if item and self.in_view(item) else []

    def in_view(self, item: Item) -> bool:
        return self._session.shows(item.slide)

    def step(self, places: int, *, extend: bool = False) -> None:
        place = self.place
        self.choose(0 if place is None else place + places, extend=extend)

    def choose(self, place: int, *, extend: bool = False) -> None:
        """Select the item at a place, or all from the last one chosen, and go there."""
        lineup = self.lineup.value
        if len(lineup):
            place = min(max(place, 0), len(lineup) - 1)
            self._anchor = self._anchor if extend else place
            self._chosen = lineup.span(self._anchor, place)
            if min(self._anchor, place) <= self._reached:
                self._reached = max(self._reached, self._anchor + 1, place + 1)
            item = lineup.at(place)
            if item and (self.awaited or not self.in_view(item)):
                self.awaited = item
                self._session.selection.set(())
                self._session.asked_to_turn.emit(item.slide)
            else:
                self._select()

    def _arrive(self) -> None:
        if self.awaited and self._session.results.value:
            awaited, self.awaited = self.awaited, None
            if self.in_view(awaited):
                self._session.feature.set(self.order.value.feature)
                self._select()

    def _select(self) -> None:
        self._session.selection.set(self._chosen)
        self._visit(Item.of(self._session.results.value, self._session.current.value))

    def _card(self) -> ModelCard | None:
        return next((results.card for results in self._session.spanned.value if results), None)

    def _subject(self) -> object:
        album = self._session.album.value
        return self.card.value, album and album.fingerprints

    def _visit(self, item: Item | None) -> None:
        if item is None:
            return
        camera, mpp = self._session.camera.value, item.results.request.mpp
        if item.results.card.task.unit == "tile":
            camera = camera.fitting(item.close_up(2.5))
        else:
            closest = max(camera.zoom, camera.at_magnification(_READING_MAGNIFICATION, mpp).zoom)
            camera = replace(camera, zoom=closest).centred_on(*item.centre)
        self._session.look(camera)

    def _orders(self) -> list[Order]:
        card, shown = self.card.value, self._session.model_shown.value
        every = orders(card, self._added.value) if card else []
        return [order for order in every if shown or not order.from_model]

    def _start_afresh(self) -> None:
        self.awaited = None
        self.lineup.set(Lineup())
        self.having.set(frozenset())
        offered, order = self.orders.value, self.order.value
        if offered and (order not in offered or order == BY_PLACE):
            self.order.set(offered[0])
        self.arrange()

    def _follow_blindness(self) -> None:
        order = self.order.value
        if order.from_model or order == BY_PLACE or self.having.value:
            self._start_afresh()

    def _follow_order(self) -> None:
        self._session.feature.set(self.order.value.feature)
        self.arrange()

    def _line_up(self) -> None:
        sources, order, having = self._session.spanned.value, self.order.value, self.having.value
        if not any(sources) or order not in self.orders.value:
            self._background.drop(self)
            return
        held = Lineup() if self._afresh else self.lineup.value

        def show(lineup: Lineup) -> None:
            afresh, self._afresh = self._afresh, False
            self.lineup.set(lineup)
            if afresh:
                self._anchor, self._reached, self._chosen = 0, 0, ()
                self.rearranged.emit(None)

        self._background.read(lambda: line_up(sources, order, having, held), show, topic=self)
