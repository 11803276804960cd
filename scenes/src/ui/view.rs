use std::marker::PhantomData;

use greenroom_protocol::Color;

use super::{
    Anchor, Widget,
    node::{Kind, Node, Place, Style},
};
use crate::{
    cx::Cx,
    draw::{Extra, Shape},
    ignored::Ignored,
    scene::Scene,
    wiring::{self, Action},
    world::Transform,
};

/// Where a scene declares its UI and extra shapes. Widgets outside any panel go to the top left.
pub struct View<S> {
    declared: Declared,
    /// The container that is being filled.
    open: Option<usize>,
    /// The column that holds widgets outside any container.
    loose: Option<usize>,
    scene: PhantomData<fn(S)>,
}

/// What one `view` declared.
#[derive(Default)]
pub(crate) struct Declared {
    pub(super) nodes: Vec<Node>,
    /// Each button's node and handler.
    pub(super) handlers: Vec<(usize, Action)>,
    pub(crate) extras: Vec<Extra>,
    pub(crate) backdrop: Option<Color>,
}

impl<S: Scene> View<S> {
    /// A column on a background, at a place on the screen. Clicks on it go no further.
    pub fn panel(&mut self, anchor: Anchor, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        self.container(Kind::Column, Place::Screen(anchor), Style::PANEL, contents)
    }

    /// A column with no background, at a place on the screen.
    pub fn anchored(&mut self, anchor: Anchor, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        self.container(Kind::Column, Place::Screen(anchor), Style::PLAIN, contents)
    }

    /// Widgets one below the other.
    pub fn column(&mut self, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        let place = self.here();
        self.container(Kind::Column, place, Style::PLAIN, contents)
    }

    /// Widgets side by side.
    pub fn row(&mut self, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        let place = self.here();
        self.container(Kind::Row, place, Style::PLAIN, contents)
    }

    /// A label.
    pub fn text(&mut self, text: impl Into<String>) -> Widget<'_> {
        let place = self.here();
        let index = self.add(Kind::Text(text.into()), place, Style::PLAIN);
        self.widget(index)
    }

    /// A button. The mouse clicks it; the arrows and Tab move the focus; Enter and Space press it.
    pub fn button<R: Ignored>(
        &mut self,
        label: impl Into<String>,
        on_click: impl Fn(&mut S, &mut Cx) -> R + Send + 'static,
    ) -> Widget<'_> {
        let place = self.here();
        let index = self.add(Kind::Button(label.into()), place, Style::BUTTON);
        self.declared.handlers.push((index, wiring::action(on_click)));
        self.widget(index)
    }

    /// Fills the screen under everything that this scene draws. A translucent colour dims the
    /// scenes below.
    pub fn backdrop(&mut self, color: Color) {
        self.declared.backdrop = Some(color);
    }

    /// Draws a shape in the world for this frame, sorted by z among the entities.
    pub fn shape(&mut self, transform: Transform, shape: Shape) {
        self.declared.extras.push(Extra { transform, shape, on_screen: false });
    }

    /// Draws a shape on the screen for this frame, over the world and under the widgets.
    pub fn screen_shape(&mut self, transform: Transform, shape: Shape) {
        self.declared.extras.push(Extra { transform, shape, on_screen: true });
    }

    pub(crate) fn collect(view: impl FnOnce(&mut Self)) -> Declared {
        let declared = Declared::default();
        let mut collecting = Self { declared, open: None, loose: None, scene: PhantomData };
        view(&mut collecting);
        collecting.declared
    }

    fn here(&mut self) -> Place {
        if self.open.is_none() && self.loose.is_none() {
            self.loose = Some(self.add(Kind::Column, Place::Screen(Anchor::TopLeft), Style::PLAIN));
        }
        self.open.or(self.loose).map_or(Place::Screen(Anchor::TopLeft), Place::Inside)
    }

    fn container(
        &mut self,
        kind: Kind,
        place: Place,
        style: Style,
        contents: impl FnOnce(&mut Self),
    ) -> Widget<'_> {
        let index = self.add(kind, place, style);
        let outer = self.open.replace(index);
        contents(self);
        self.open = outer;
        self.widget(index)
    }

    fn add(&mut self, kind: Kind, place: Place, style: Style) -> usize {
        self.declared.nodes.push(Node { kind, place, style });
        self.declared.nodes.len() - 1
    }

    fn widget(&mut self, index: usize) -> Widget<'_> {
        Widget(&mut self.declared.nodes[index].style)
    }
}
