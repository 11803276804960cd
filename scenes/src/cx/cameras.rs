use std::sync::Arc;

use glam::Vec2;
use greenroom_protocol::{Rect, Settings};

use crate::{
    camera::{Camera, CameraState},
    outbox::Outbox,
    paint::DrawCache,
};

const MOST_CAMERAS: usize = 16;

/// The cameras of a split screen. While there is any, the world is drawn through each of them, cut
/// to its viewport, and not through `cx.camera`. Widgets and what is in screen space are drawn once,
/// over them all.
///
/// ```
#[doc = in_a_hook!()]
/// for x in [0.0, 480.0] {
///     let hero = cx.world.spawn((Transform::at(x * 10.0, 0.0), Shape::circle(8.0)));
///     cx.cameras.add(Rect::new(x, 0.0, 480.0, 540.0)).follow(hero);
/// }
/// assert_eq!(cx.cameras.len(), 2);
/// # });
/// ```
pub struct Cameras {
    pub(crate) list: Vec<(Camera, DrawCache)>,
    pub(super) screen: Vec2,
    settings: Arc<Settings>,
    outbox: Outbox,
}

impl Cameras {
    /// Adds a camera that fills this part of the screen, over the earlier ones. A seventeenth is a
    /// fault, and the call then returns the sixteenth.
    #[track_caller]
    pub fn add(&mut self, viewport: Rect) -> &mut Camera {
        if self.len() < MOST_CAMERAS {
            self.push().set_viewport(viewport);
        } else {
            self.outbox.misuse(format!(
                "the scene has {MOST_CAMERAS} cameras, which is the limit. Add each once, and then \
                 change it through `get_mut`."
            ));
        }
        let last = self.len() - 1;
        &mut self.list[last].0
    }

    /// Adds a player's own camera. The screen is split among the players at one machine, so in an
    /// online match a player who is alone there has all of it, and sees nobody else's camera.
    #[track_caller]
    pub fn add_for_player(&mut self, player: usize) -> &mut Camera {
        self.outbox.is_fine(self.settings.unknown_player(player));
        let camera = self.add(self.settings.viewport_of(player, self.screen));
        camera.state.player = Some(player);
        camera
    }

    /// The camera that was added in this place, from 0.
    pub fn get(&self, index: usize) -> Option<&Camera> {
        self.list.get(index).map(|it| &it.0)
    }

    /// The same camera, to change.
    pub fn get_mut(&mut self, index: usize) -> Option<&mut Camera> {
        self.list.get_mut(index).map(|it| &mut it.0)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether there is none, so that the world is drawn through `cx.camera`.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        self.list.clear();
    }

    pub(super) fn new(settings: Arc<Settings>, outbox: Outbox) -> Self {
        Self { list: Vec::new(), screen: settings.size.as_vec2(), settings, outbox }
    }

    /// Adds the cameras of a save. Returns false if there are too many.
    pub(crate) fn restore(&mut self, states: Vec<CameraState>) -> bool {
        if states.len() > MOST_CAMERAS {
            return false;
        }
        self.list.truncate(states.len());
        for (index, state) in states.into_iter().enumerate() {
            match self.get_mut(index) {
                Some(camera) => camera.state = state,
                None => self.push().state = state,
            }
        }
        true
    }

    fn push(&mut self) -> &mut Camera {
        let mut camera = Camera::new(self.screen, self.outbox.clone());
        camera.clips = true;
        &mut self.list.push_mut((camera, DrawCache::default())).0
    }
}
