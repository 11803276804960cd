use std::fmt;

use smol_str::SmolStr;

use crate::SceneId;

/// Which scene a request means: a [`SceneId`], or a name for the topmost scene of that name.
///
/// ```
#[doc = in_a_test!()]
/// let mut game = Game::new("quest").headless(Level).await?;
/// let menu = game.with(|_: &mut Level, cx| cx.stack.push(Pause)).await?;
/// game.step(1).await?;
/// game.with(move |_: &mut Level, cx| {
///     assert!(cx.stack.contains(menu) && cx.stack.contains("pause"));
/// })
/// .await?;
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Target(TargetKind);

/// What a [`Target`] holds.
#[derive(Clone, Debug, PartialEq)]
pub enum TargetKind {
    /// Exactly this run of a scene.
    Id(SceneId),
    /// The topmost scene of this name.
    Name(SmolStr),
}

impl TargetKind {
    /// What the target holds. This is not a method of [`Target`], since games must not see it.
    pub fn of(target: &Target) -> &Self {
        &target.0
    }

    /// Whether a scene with this id and name is meant.
    pub fn matches(&self, id: SceneId, name: &str) -> bool {
        match self {
            Self::Id(wanted) => *wanted == id,
            Self::Name(wanted) => wanted == name,
        }
    }
}

impl From<SceneId> for Target {
    fn from(id: SceneId) -> Self {
        Self(TargetKind::Id(id))
    }
}

impl From<&str> for Target {
    fn from(name: &str) -> Self {
        Self(TargetKind::Name(name.into()))
    }
}

impl From<&String> for Target {
    fn from(name: &String) -> Self {
        name.as_str().into()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            TargetKind::Id(id) => write!(f, "scene {id}"),
            TargetKind::Name(name) => write!(f, "scene \"{name}\""),
        }
    }
}
