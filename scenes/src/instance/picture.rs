//! Makes a scene's picture in two steps: running `view` and laying it out, and then painting.

use greenroom_protocol::{
    Color, Facts, Report,
    draw::{HitRegion, Picture},
};

use super::dispatcher::{Dispatcher, phase_span};
use crate::{
    looks::ImmediateShape,
    outbox::AnyScene,
    paint::paint_world,
    ui::{Declared, Highlights, paint_widgets},
};

/// What a scene's `view` declared, laid out. The widgets themselves stay in the scene's `Ui`,
/// which needs them for the next frame's input.
pub(super) struct LaidOutView {
    backdrop: Option<Color>,
    shapes: Vec<ImmediateShape>,
    highlights: Highlights,
    /// The areas that stop the pointer, back to front, cut to the scene's clip.
    pub(super) hit_regions: Vec<HitRegion>,
}

impl Dispatcher<'_> {
    pub(super) fn draw(&mut self, facts: &Facts, report: &mut Report<AnyScene>) {
        phase_span!(self, "view");
        let mut view = self.lay_out_view(report);
        if facts.debug_overlay {
            view.shapes.extend(self.cx.physics.debug_outlines());
        }
        let mut picture = self.cx.draw_cache.begin();
        self.paint_view(&view, &mut picture);
        picture.hit_regions = view.hit_regions;
        report.picture = Some(self.cx.draw_cache.finish(picture));
    }

    /// Runs `view` and lays it out. This decides what the next click or key press does, and makes
    /// every change of state that drawing makes, so it may run without [`Self::paint_view`].
    pub(super) fn lay_out_view(&mut self, report: &mut Report<AnyScene>) -> LaidOutView {
        let mut declared = Declared::default();
        self.cx.outbox.set_facts_read(false);
        self.call("`view`", |owners, cx| declared = owners.scene.run_view(cx));
        report.picture_reads_facts = self.cx.outbox.facts_read();

        let Declared { widgets, shapes, backdrop } = declared;
        let highlights = self.ui.update(widgets, self.cx);
        let mut hit_regions = Vec::new();
        if !self.ui.layout().is_empty() {
            hit_regions = self.cx.draw_cache.take_hit_region_list();
            self.ui.layout().add_hit_regions(&mut hit_regions);
        }
        report.effects = self.cx.effects.checked(&self.cx.outbox);
        if let Some(clip) = report.effects[0].clip {
            hit_regions
                .retain_mut(|it| it.rect.intersection(clip).map(|rect| it.rect = rect).is_some());
        }
        LaidOutView { backdrop, shapes, highlights, hit_regions }
    }

    /// Makes the draw items: the backdrop, the entities and shapes, and the widgets on top. It
    /// changes no state, though it reports what it cannot draw and asks for missing assets.
    fn paint_view(&self, view: &LaidOutView, picture: &mut Picture) {
        paint_world(&self.cx.draw_context(), view.backdrop, &view.shapes, picture);
        let held = &self.cx.game.runtime.facts.held_touch_controls;
        paint_widgets(self.ui.layout(), view.highlights, held, picture, &self.cx.outbox);
    }
}
