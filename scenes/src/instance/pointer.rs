//! What the player's pointer and keys do to the UI and to entities.

use glam::Vec2;
use greenroom_protocol::{InputState, UiEvent};
use hecs::Entity;

use super::dispatcher::Dispatcher;
use crate::{
    cx::{Clicked, HoverEnded, HoverStarted},
    paint::{self, DrawContext},
    ui::Action,
    util::catch_panic,
};

impl Dispatcher<'_> {
    pub(super) fn handle_ui_events(&mut self, events: &[UiEvent], has_input: bool) {
        if !has_input {
            self.ui.let_go();
        }
        for (index, event) in events.iter().enumerate() {
            let Some(action) = self.ui.handle(event, self.cx) else { continue };
            self.run_ui_action(&action);
            // The next key must edit the text as the handler has left it.
            let is_typing = |it: &UiEvent| matches!(it, UiEvent::Text(_));
            if is_typing(event) && events[index + 1..].iter().any(is_typing) {
                self.run_view();
            }
        }
        if has_input || !events.is_empty() {
            self.ui.hover_changes().iter().for_each(|action| self.run_ui_action(action));
        }
    }

    fn run_ui_action(&mut self, action: &Action) {
        let run = || self.ui.run(action, &mut *self.owners.scene, self.cx);
        if let Err(fault) = catch_panic(action.source(), run) {
            self.cx.outbox.fault(*fault);
            self.panicked = true;
        }
        self.deliver_pending();
    }

    /// Emits hover and click events on the topmost entity under the pointer that listens for them.
    /// Entities are tested where they were last drawn.
    pub(super) fn update_pointer(&mut self, input: Option<&InputState>) {
        if self.has_listener::<HoverStarted>() || self.has_listener::<HoverEnded>() {
            let pointer =
                input.filter(|input| !input.pointer_on_ui).and_then(|input| input.pointer);
            let under = self.topmost_entity(pointer, |entity| {
                self.has_listener_on::<HoverStarted>(entity)
                    || self.has_listener_on::<HoverEnded>(entity)
                    || self.has_listener_on::<Clicked>(entity)
            });
            let before = std::mem::replace(self.hovered, under);
            if before != under {
                before.into_iter().for_each(|entity| self.cx.events.emit_on(entity, HoverEnded));
                under.into_iter().for_each(|entity| self.cx.events.emit_on(entity, HoverStarted));
                self.deliver_pending();
            }
        }
        for &click in input.iter().flat_map(|input| &input.clicks) {
            if let Some(entity) =
                self.topmost_entity(Some(click), |it| self.has_listener_on::<Clicked>(it))
            {
                let camera = self.view_at(click).map_or(&self.cx.camera, |view| view.camera);
                let point = camera.to_world(click);
                self.cx.events.emit_on(entity, Clicked { point });
                self.deliver_pending();
            }
        }
    }

    pub(super) fn topmost_entity(
        &self,
        pointer: Option<Vec2>,
        listens: impl Fn(Entity) -> bool,
    ) -> Option<Entity> {
        let shown = self
            .cx
            .camera
            .screen()
            .intersection(self.cx.effects.scene.clip.unwrap_or(self.cx.camera.screen()))?;
        let pointer = pointer.filter(|&pointer| shown.contains(pointer))?;
        let Some(view) = self.view_at(pointer) else {
            let cx = &self.cx.draw_context();
            return paint::topmost(cx, pointer, |it| {
                listens(it) && paint::is_in_screen_space(cx, it)
            });
        };
        paint::topmost(&view, pointer, listens)
    }

    /// The frontmost view of the world at this point of the screen. A split screen may have none.
    fn view_at(&self, point: Vec2) -> Option<DrawContext<'_>> {
        self.cx.world_views().rfind(|it| !it.camera.clips || it.camera.viewport().contains(point))
    }
}
