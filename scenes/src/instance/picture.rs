//! Makes a scene's picture in two steps: running `view` and laying it out, and then painting.

use std::{ops::Range, sync::Arc};

use greenroom_protocol::{
    Facts, Rect, Report,
    draw::{HitRegion, Item, Picture},
    players::MOST_PLAYERS,
};

use super::dispatcher::{Dispatcher, phase_span};
use crate::{
    outbox::AnyScene,
    paint::{DrawContext, Space, paint_world, screen_effects},
    ui::{Declared, LaidOutView, paint_widgets},
};

impl Dispatcher<'_> {
    pub(super) fn draw(&mut self, facts: &Facts, report: &mut Report<AnyScene>) {
        phase_span!(self, "view");
        let mut view = self.lay_out_view(report);
        if self.cx.settings.is_match() {
            // Which frames of a match are painted differs between machines, so that is done apart.
            let (hit_regions, keyboard) = (view.hit_regions.clone(), view.highlights.keyboard);
            report.picture =
                Some(Arc::new(Picture { hit_regions, keyboard, ..Picture::default() }));
            *self.unpainted = Some(Box::new(view));
            return;
        }
        if facts.debug_overlay {
            view.shapes.extend(self.cx.physics.debug_outlines());
        }
        let hit_regions = std::mem::take(&mut view.hit_regions);
        report.picture = Some(self.paint(&view, hit_regions, facts, &(0..MOST_PLAYERS)));
    }

    /// `viewers` are the players whose own cameras and widgets show.
    pub(super) fn paint(
        &mut self,
        view: &LaidOutView,
        hit_regions: Vec<HitRegion>,
        facts: &Facts,
        viewers: &Range<usize>,
    ) -> Arc<Picture> {
        let mut picture = self.cx.draw_cache.begin();
        self.paint_view(view, facts, viewers, &mut picture);
        (picture.hit_regions, picture.keyboard) = (hit_regions, view.highlights.keyboard);
        self.cx.draw_cache.finish(picture)
    }

    /// Runs `view` and lays it out. This decides what the next click or key press does, and makes
    /// every change of state that drawing makes, so it may run without [`Self::paint_view`].
    pub(super) fn lay_out_view(&mut self, report: &mut Report<AnyScene>) -> LaidOutView {
        self.cx.outbox.set_facts_read(false);
        let before = self.ui.state.scrolling.clone();
        let mut view = self.run_view();
        // Laying a list out may scroll it to rows that it has not declared.
        if self.ui.state.scrolling != before && self.ui.has_lists() {
            view = self.run_view();
        }
        report.picture_reads_facts = self.cx.outbox.facts_read();

        let mut hit_regions = Vec::new();
        if !self.ui.layout().is_empty() {
            hit_regions = self.cx.draw_cache.take_hit_region_list();
            self.ui.layout().add_hit_regions(&mut hit_regions);
        }
        report.effects = self.cx.effects.checked(&self.cx.outbox);
        if let Some(clip) = report.effects.as_ref().and_then(|it| it[0].clip) {
            hit_regions
                .retain_mut(|it| it.rect.intersection(clip).map(|rect| it.rect = rect).is_some());
        }
        LaidOutView { hit_regions, ..view }
    }

    pub(super) fn run_view(&mut self) -> LaidOutView {
        let (mut declared, scrolling) = (Declared::default(), self.ui.state.scrolling.clone());
        self.call("`view`", |owners, cx| declared = owners.scene.run_view(cx, scrolling));
        let Declared { widgets, shapes, backdrop } = declared;
        let highlights = self.ui.update(widgets, self.cx);
        LaidOutView { backdrop, shapes, highlights, hit_regions: Vec::new() }
    }

    /// Makes the draw items: the backdrop, the entities and shapes, and the widgets on top. It
    /// changes no state, though it reports what it cannot draw and asks for missing assets.
    fn paint_view(
        &mut self,
        view: &LaidOutView,
        facts: &Facts,
        viewers: &Range<usize>,
        picture: &mut Picture,
    ) {
        let settings = &self.cx.settings;
        let pixel_scale =
            settings.snaps_to_pixels().then(|| settings.letterbox(facts.window).scale);
        if self.cx.cameras.is_empty() {
            let cx = DrawContext { pixel_scale, ..self.cx.draw_context() };
            paint_world(&cx, Space::Both, view.backdrop, &view.shapes, picture);
        } else {
            self.paint_split_screen(view, pixel_scale, viewers, &mut picture.below);
            paint_world(&self.cx.draw_context(), Space::Screen, None, &view.shapes, picture);
        }
        let effects = screen_effects(&self.cx.draw_context());
        if !effects.is_empty() {
            picture.shading.get_or_insert_default().screen_effects = effects;
        }
        let held = &facts.held_touch_controls;
        paint_widgets(self.ui, view.highlights, held, viewers, picture, self.cx);
    }

    /// Paints the backdrop, and then the world once for each camera.
    fn paint_split_screen(
        &mut self,
        view: &LaidOutView,
        pixel_scale: Option<f32>,
        viewers: &Range<usize>,
        pictures: &mut Vec<(Rect, Arc<Picture>)>,
    ) {
        let screen = self.cx.camera.screen();
        // Each camera's light falls on the backdrop, so each paints its own part of it.
        let lit_backdrop = view.backdrop.filter(|_| self.cx.draw_context().may_be_lit());
        if let Some(color) = view.backdrop.filter(|it| lit_backdrop.is_none() || it.a >= 1.0) {
            let fill = Item::filling(Rect::around(screen.center(), screen.size() * 2.0), color);
            pictures.push((screen, Arc::new(Picture { items: vec![fill], ..Picture::default() })));
        }
        for index in 0..self.cx.cameras.len() {
            if self.cx.cameras.list[index].0.state.player.is_some_and(|it| !viewers.contains(&it)) {
                continue;
            }
            let mut picture = self.cx.cameras.list[index].1.begin();
            let (camera, draw_cache) = &self.cx.cameras.list[index];
            let cx = DrawContext { camera, draw_cache, pixel_scale, ..self.cx.draw_context() };
            paint_world(&cx, Space::World, lit_backdrop, &view.shapes, &mut picture);
            pictures.push((camera.viewport(), self.cx.cameras.list[index].1.finish(picture)));
        }
    }
}
