//! Faults, and how the engine makes them.

use std::{backtrace::Backtrace, fmt, panic::Location, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::value::unhashed;

/// Where in the game's code a call was made.
pub type CallSite = &'static Location<'static>;

/// Something went wrong in a scene, and the game went on.
///
/// Each fault is reported once: as this event, through `tracing`, and on the debug overlay.
/// Its message and location can hold paths of one machine, so the state hash leaves them out.
///
/// ```
#[doc = in_a_test!()]
/// let mut game = Game::new("quest").collect_faults().headless(Level).await?;
/// game.with(|_: &mut Level, cx| cx.stack.stop("shop")).await?;
/// let fault: Fault = game.take_faults().remove(0);
/// assert_eq!(fault.scene, "level");
/// assert!(fault.message.contains("shop") && fault.location.is_some());
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// The name of the scene at fault.
    pub scene: String,
    /// What sort of thing went wrong.
    pub kind: FaultKind,
    /// The cause and, where there is one, the remedy.
    #[serde(serialize_with = "unhashed")]
    pub message: String,
    /// The `file:line` of the call or the panic.
    #[serde(serialize_with = "unhashed")]
    pub location: Option<String>,
    #[serde(skip)]
    details: Details,
}

/// What the engine knows of a [`Fault`], and scenes do not.
#[derive(Clone, Debug, Default)]
pub struct Details {
    /// Tells apart faults that differ only in the entity or the file that they name.
    pub subject: u64,
    /// The backtrace of a panic, if `RUST_BACKTRACE` is set. The log shows it.
    pub backtrace: Option<Arc<Backtrace>>,
}

/// The sorts of [`Fault`].
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|level, _, fault: &Fault| {
///         if fault.kind == FaultKind::Asset {
///             level.message = "Some files are missing. Install the game again.".into();
///         }
///     });
/// }
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FaultKind {
    /// The game's code panicked.
    Panic,
    /// A call had a bad argument, and changed nothing.
    Misuse,
    /// A scene went past a limit, and the excess was dropped.
    Limit,
    /// An asset is missing or bad.
    Asset,
    /// A scene did not return in time.
    Stall,
}

/// Makes a fault with an empty scene name, which the coordinator fills in.
pub fn new(kind: FaultKind, message: impl Into<String>, site: Option<CallSite>) -> Fault {
    let (message, location) = (message.into(), site.map(format_location));
    Fault { scene: String::new(), kind, message, location, details: Details::default() }
}

/// Formats a location as `file:line`, with `/` on every platform.
pub fn format_location(location: &Location<'_>) -> String {
    format!("{}:{}", location.file().replace('\\', "/"), location.line())
}

/// The part of a fault that scenes do not see.
pub fn details(fault: &Fault) -> &Details {
    &fault.details
}

/// Mutable access to the part of a fault that scenes do not see.
pub fn details_mut(fault: &mut Fault) -> &mut Details {
    &mut fault.details
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "scene \"{}\": {}", self.scene, self.message)?;
        self.location.as_ref().map_or(Ok(()), |location| write!(f, " (at {location})"))
    }
}
