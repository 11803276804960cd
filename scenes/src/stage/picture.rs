//! Putting a scene's picture together: backdrop, entities, UI.

use std::sync::Arc;

use glam::Affine2;
use greenroom_protocol::{
    Facts, Report,
    draw::{Figure, Item, Picture},
};

use super::turn::{Turn, phase};
use crate::{any_scene::AnyScene, draw, ui::Declared};

impl Turn<'_> {
    pub(super) fn draw(&mut self, facts: &Facts, report: &mut Report<AnyScene>) {
        phase!(self, "view");
        let mut declared = Declared::default();
        self.cx.outbox.set_facts_read(false);
        self.call("`view`", |cast, cx| declared = cast.scene.declare(cx));
        report.picture_reads_facts = self.cx.outbox.facts_read();
        if facts.debug_overlay {
            declared.extras.extend(self.cx.physics.outlines());
        }

        let screen = self.cx.camera.screen();
        let backdrop = declared.backdrop.map(|color| Item {
            transform: Affine2::from_translation(screen.center()),
            color,
            // Past the edges, so that no soft rim shows at any window size.
            figure: Figure::Rect { size: screen.size() * 2.0, radius: 0.0, stroke: None },
        });
        let painted =
            draw::paint(self.cx, &declared.extras, |_| true).into_iter().map(|it| it.item);
        let items = backdrop.into_iter().chain(painted).filter(|item| item.color.a > 0.0).collect();
        let mut picture = Picture { items, regions: Vec::new() };
        self.ui.show(declared, screen.size(), &mut picture);
        report.picture = Some(Arc::new(picture));
    }
}
