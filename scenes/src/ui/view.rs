use std::{collections::BTreeSet, marker::PhantomData, sync::Arc};

use greenroom_protocol::{Color, Theme, TouchBinding, draw::Filter};

use super::{
    Anchor, Widget,
    handler::Control,
    node::{Image, Kind, Node, Place, Style},
};
use crate::{
    assets::Texture,
    cx::Cx,
    looks::{ImmediateShape, Shape},
    outbox::Outbox,
    world::Transform,
};

/// Where a scene declares its UI and extra shapes. Widgets outside any panel go to the top left.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// #[derive(Serialize, Deserialize)]
/// struct Counter(u32);
///
/// impl Scene for Counter {
///     const NAME: &str = "counter";
///
///     fn view(&self, _: &Cx, view: &mut View<Self>) {
///         view.panel(Anchor::Center, |view| {
///             view.text(self.0.to_string()).size(32.0);
///             view.button("More", |counter, _| counter.0 += 1);
///         });
///     }
/// }
///
/// let mut game = Game::new("count").headless(Counter(0)).await?;
/// game.click("More").await?;
/// assert_eq!(game.texts(), ["1", "More"]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct View<S> {
    pub(super) declared: Declared,
    pub(super) outbox: Outbox,
    pub(super) has_touch_controls: bool,
    theme: Arc<Theme>,
    default_filter: Filter,
    /// The index of the container that is being filled.
    open_container: Option<usize>,
    /// The index of the implicit column that holds the widgets declared outside any container.
    implicit_column: Option<usize>,
    scene: PhantomData<fn(S)>,
}

/// What one `view` declared.
#[derive(Default)]
pub(crate) struct Declared {
    pub(crate) widgets: DeclaredWidgets,
    pub(crate) shapes: Vec<ImmediateShape>,
    pub(crate) backdrop: Option<Color>,
}

#[derive(Default)]
pub(crate) struct DeclaredWidgets {
    pub(super) nodes: Vec<Node>,
    pub(super) controls: Vec<Control>,
}

impl DeclaredWidgets {
    /// Removes the on-screen sticks and buttons, and each container that held nothing else.
    fn remove_touch_controls(&mut self) {
        // A leaf is None until it is visited. A container is Some(true) while all of its children
        // that have been visited are removed.
        let mut is_removed = vec![None; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let goes = *is_removed[index].get_or_insert(node.touch_binding().is_some());
            if let Some(parent) = node.parent() {
                *is_removed[parent].get_or_insert(true) &= goes;
            }
        }
        let mut new_indices = Vec::with_capacity(self.nodes.len());
        for (mut node, is_removed) in std::mem::take(&mut self.nodes).into_iter().zip(is_removed) {
            new_indices.push(self.nodes.len());
            if let Place::Inside(parent) = &mut node.place {
                *parent = new_indices[*parent];
            }
            self.nodes.extend((is_removed != Some(true)).then_some(node));
        }
        self.controls.iter_mut().for_each(|control| control.node = new_indices[control.node]);
    }
}

impl<S: 'static> View<S> {
    /// A column on a background, at a place on the screen. Clicks on it go no further.
    pub fn panel(&mut self, anchor: Anchor, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        self.container(Kind::Column, Place::Screen(anchor), Style::panel(&self.theme), contents)
    }

    /// A column with no background, at a place on the screen.
    pub fn anchored(&mut self, anchor: Anchor, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        self.container(Kind::Column, Place::Screen(anchor), self.plain_style(), contents)
    }

    /// Widgets one below the other.
    pub fn column(&mut self, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        let place = self.next_place();
        self.container(Kind::Column, place, self.plain_style(), contents)
    }

    /// Widgets side by side.
    pub fn row(&mut self, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        let place = self.next_place();
        self.container(Kind::Row, place, self.plain_style(), contents)
    }

    /// A label. It wraps where it would be wider than its container or the screen allows.
    pub fn text(&mut self, text: impl Into<String>) -> Widget<'_> {
        let index = self.leaf(Kind::Text, Some(text.into()));
        self.widget(index)
    }

    /// A texture, at its own size. Given only a width or a height, it keeps its proportions.
    pub fn image(&mut self, texture: &Texture) -> Widget<'_> {
        let image = Image { texture: texture.clone(), source: None, filter: self.default_filter };
        let index = self.leaf(Kind::Image(image), None);
        self.widget(index)
    }

    /// A bar that is empty at 0 or less and full at 1 or more.
    #[track_caller]
    pub fn progress(&mut self, share: f32) -> Widget<'_> {
        if share.is_nan() {
            self.outbox.misuse("a progress bar's share is NaN. Give a number from 0 to 1.");
        }
        let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        let index = self.leaf(Kind::Progress(share), None);
        self.widget(index)
    }

    /// The theme, to read or to change: `view.theme().accent = Color::GOLD`.
    ///
    /// A change holds for what is declared after it, up to the end of the container it is made in.
    pub fn theme(&mut self) -> &mut Theme {
        Arc::make_mut(&mut self.theme)
    }

    /// Fills the screen under everything that this scene draws. A translucent colour dims the
    /// scenes below.
    pub fn backdrop(&mut self, color: Color) {
        self.declared.backdrop = Some(color);
    }

    /// Draws a shape in the world for this frame, sorted by z among the entities.
    pub fn shape(&mut self, transform: Transform, shape: Shape) {
        self.declared.shapes.push(ImmediateShape { transform, shape, on_screen: false });
    }

    /// Draws a shape on the screen for this frame, over the world and under the widgets.
    pub fn screen_shape(&mut self, transform: Transform, shape: Shape) {
        self.declared.shapes.push(ImmediateShape { transform, shape, on_screen: true });
    }

    /// Runs a scene's `view`, and returns what it declared.
    pub(crate) fn collect(cx: &Cx, view: impl FnOnce(&mut Self)) -> Declared {
        let mut collecting = Self {
            declared: Declared::default(),
            outbox: cx.outbox.clone(),
            has_touch_controls: false,
            theme: cx.settings.theme.clone(),
            default_filter: cx.settings.filter,
            open_container: None,
            implicit_column: None,
            scene: PhantomData,
        };
        view(&mut collecting);
        // A container is styled after its contents are declared, so only now can they inherit its
        // `disabled`.
        let nodes = &mut collecting.declared.widgets.nodes;
        for index in 0..nodes.len() {
            let inherited = nodes[index].parent().is_some_and(|it| nodes[it].style.disabled);
            nodes[index].style.disabled |= inherited;
        }
        collecting.check_ids();
        if collecting.has_touch_controls {
            // Hidden controls are checked too, so that a mistake shows without a touch screen.
            collecting.check_touch_actions(cx);
            if !cx.game.uses_touch() {
                collecting.declared.widgets.remove_touch_controls();
            }
        }
        collecting.declared
    }

    fn check_touch_actions(&self, cx: &Cx) {
        for node in &self.declared.widgets.nodes {
            let buttons = node.touch_binding().into_iter().flat_map(TouchBinding::buttons);
            for message in buttons.filter_map(|button| cx.input.unknown_action(button)) {
                let which = node.label.as_ref().map_or("a touch stick".into(), |label| {
                    format!("the touch button \"{label}\"")
                });
                self.outbox.misuse(format!("{which} cannot work: {message}"));
            }
        }
    }

    fn check_ids(&self) {
        let mut seen = BTreeSet::new();
        let mut keys = self.declared.widgets.nodes.iter().filter_map(|node| node.key.as_deref());
        if let Some(key) = keys.find(|&key| !seen.insert(key)) {
            self.outbox.misuse(format!(
                "two controls have the id \"{key}\". Give each control of a view its own."
            ));
        }
    }

    pub(super) fn leaf(&mut self, kind: Kind, label: Option<String>) -> usize {
        let (place, style) = (self.next_place(), Style::of(&kind, &self.theme));
        self.add(Node { kind, label, key: None, place, style })
    }

    pub(super) fn widget(&mut self, index: usize) -> Widget<'_> {
        Widget { node: &mut self.declared.widgets.nodes[index], outbox: &self.outbox }
    }

    fn plain_style(&self) -> Style {
        Style::of(&Kind::Column, &self.theme)
    }

    /// The place of the next widget. This adds the implicit column when it is first needed.
    fn next_place(&mut self) -> Place {
        let place = Place::Screen(Anchor::TopLeft);
        if self.open_container.is_none() && self.implicit_column.is_none() {
            let column = Node {
                kind: Kind::Column,
                label: None,
                key: None,
                place,
                style: self.plain_style(),
            };
            self.implicit_column = Some(self.add(column));
        }
        self.open_container.or(self.implicit_column).map_or(place, Place::Inside)
    }

    fn container(
        &mut self,
        kind: Kind,
        place: Place,
        style: Style,
        contents: impl FnOnce(&mut Self),
    ) -> Widget<'_> {
        let index = self.add(Node { kind, label: None, key: None, place, style });
        let outer = (self.open_container.replace(index), self.theme.clone());
        contents(self);
        (self.open_container, self.theme) = outer;
        self.widget(index)
    }

    fn add(&mut self, node: Node) -> usize {
        self.declared.widgets.nodes.push(node);
        self.declared.widgets.nodes.len() - 1
    }
}
