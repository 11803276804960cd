use std::panic::Location;

use greenroom_protocol::{
    self as protocol, Data, SceneId, SceneInfo, SceneRequest, Target, TargetKind, ids,
};

use crate::outbox::{RuntimeAccess, mail_trace};

/// The running scenes. Reads see the start of the frame, and changes apply at its end, in order.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Title;
/// # impl Scene for Title { const NAME: &str = "title"; }
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// # #[derive(Serialize, Deserialize)] struct Map;
/// # impl Scene for Map { const NAME: &str = "map"; }
/// let mut game = Game::new("quest").headless(Title).await?;
/// game.with(|_: &mut Title, cx| {
///     cx.stack.go(Level);
///     cx.stack.push(Map);
/// })
/// .await?;
/// assert_eq!(game.stack(), ["level", "map"]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct Stack {
    me: SceneId,
    name: &'static str,
    /// How many scenes this scene has asked to start. Their ids are derived from this count.
    pub(crate) scenes_started: u64,
    pub(crate) runtime: RuntimeAccess,
}

impl Stack {
    /// Pauses a scene by hand. It is still drawn and still gets mail.
    #[track_caller]
    pub fn pause(&mut self, scene: impl Into<Target>) {
        self.send_request(scene.into(), SceneRequest::SetPaused(true));
    }

    /// Ends a pause by hand. The scene stays paused while the stack or blur pauses it too.
    #[track_caller]
    pub fn resume(&mut self, scene: impl Into<Target>) {
        self.send_request(scene.into(), SceneRequest::SetPaused(false));
    }

    /// Sets a scene's own time scale, as its `cx.time.set_scale` would.
    #[track_caller]
    pub fn set_time_scale(&mut self, scene: impl Into<Target>, scale: f32) {
        if let Some(scale) = self.runtime.outbox.check_amount("a scene's time scale", scale) {
            self.send_request(scene.into(), SceneRequest::SetTimeScale(scale));
        }
    }

    /// Mails an event to a scene. It arrives at the start of the next frame, paused or not.
    #[track_caller]
    pub fn send<E: Data>(&mut self, scene: impl Into<Target>, event: E) {
        self.send_request(scene.into(), SceneRequest::Mail(mail_trace::new_mail(event)));
    }

    /// Mails an event to every other scene, global ones too.
    pub fn broadcast<E: Data>(&mut self, event: E) {
        self.runtime.outbox.request(protocol::Request::Broadcast(mail_trace::new_mail(event)));
    }

    /// Whether such a scene is running.
    pub fn contains(&self, scene: impl Into<Target>) -> bool {
        self.find(scene).is_some()
    }

    /// Whether such a scene is paused by the stack, by hand or by blur.
    pub fn is_paused(&self, scene: impl Into<Target>) -> bool {
        self.find(scene).is_some_and(|scene| scene.paused)
    }

    /// The scene with this id, or the topmost with this name.
    pub fn find(&self, scene: impl Into<Target>) -> Option<&SceneInfo> {
        let target = scene.into();
        self.scenes().iter().rfind(|scene| TargetKind::of(&target).matches(scene.id, scene.name))
    }

    /// The stack from bottom to top, then the global scenes.
    pub fn scenes(&self) -> &[SceneInfo] {
        self.runtime.facts().scenes()
    }

    /// The calling scene's id.
    pub fn me(&self) -> SceneId {
        self.me
    }

    /// The calling scene's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    #[track_caller]
    fn send_request(&self, scene: Target, request: SceneRequest) {
        self.runtime.outbox.request(protocol::Request::Scene(scene, request, Location::caller()));
    }

    pub(crate) fn new(me: SceneId, name: &'static str, runtime: RuntimeAccess) -> Self {
        Self { me, name, scenes_started: 0, runtime }
    }

    pub(super) fn next_child_id(&mut self) -> SceneId {
        self.scenes_started = self.scenes_started.wrapping_add(1);
        ids::child(self.me, self.scenes_started)
    }
}
