//! What the panel looks like: a side with a list and the chosen thing's fields, and the timeline.

mod fields;
mod lists;
mod style;
mod timeline;

use greenroom_protocol::{Color, Key};
use greenroom_scenes::api::{Align, Anchor, Cx, Scene, Shape, Transform, View, Wire};

use self::style::{PADDING, PanelView, WIDTH, button, option, space};
pub(super) use self::style::{PanelScene, theme};
use super::model::{Command, Model, Tab};
use crate::sync::lock;

const LIST_HEIGHT: f32 = 160.0;
/// What the side takes beside its two lists.
const HEADINGS_HEIGHT: f32 = 84.0;

impl Scene for PanelScene {
    const NAME: &str = "inspector";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::Escape, |scene, _| lock(&scene.model).choices.typing = None);
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        let (model, screen) = (lock(&self.model), cx.game.size());
        if let Some(marker) = model.shown.marker {
            let ring = Shape::circle(14.0)
                .color(Color::BLACK.alpha(0.0))
                .outline(2.0, view.theme().accent);
            view.screen_shape(Transform::from(marker / model.scale), ring);
        }
        let height = screen.y - timeline::HEIGHT;
        let anchor = if model.choices.is_on_left { Anchor::TopLeft } else { Anchor::TopRight };
        let side = view.panel(anchor, |view| {
            heading(&model, view);
            lists::view(&model, view, LIST_HEIGHT);
            fields::view(&model, view, height - LIST_HEIGHT - HEADINGS_HEIGHT - 2.0 * PADDING);
        });
        side.width(WIDTH + 2.0 * PADDING).height(height).align(Align::Left).align_top();
        timeline::view(&model, view, screen.x);
    }
}

fn heading(model: &Model, view: &mut PanelView) {
    let row = view.row(|view| {
        for (label, tab) in
            [("Stack", Tab::Stack), ("Entities", Tab::Entities), ("Mail", Tab::Mail)]
        {
            option(view, (label, model.choices.tab == tab), move |model| {
                (model.choices.tab, model.choices.typing) = (tab, None);
            });
        }
        space(view).grow(1.0);
        option(view, ("Pick", model.choices.picks), |model| model.choices.picks ^= true)
            .tooltip("While this is on, a click picks an entity and does not reach the game");
        button(view, "Move", |model| model.choices.is_on_left ^= true).tooltip("To the other side");
        button(view, "×", |model| model.commands.push(Command::Close)).tooltip("F4");
    });
    row.width(WIDTH);
}
