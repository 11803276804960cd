use std::{fmt, path::Path};

use greenroom_protocol::Fault;

/// Why a game could not start, or a [`Headless`](crate::Headless) call failed.
///
/// Its message names the cause and the remedy.
///
/// ```
#[doc = in_a_test!()]
/// let mut game = Game::new("quest").headless(Level).await?;
/// let error: Error = game.click("Resume").await.unwrap_err();
/// assert!(error.to_string().contains("Resume"));
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The sorts of [`Error`].
///
/// ```
#[doc = in_a_test!()]
/// let mut game = Game::new("quest").headless(Level).await?;
/// let no_such_scene = game.with(|_: &mut Level, cx| cx.stack.stop("shop")).await;
/// assert_eq!(no_such_scene.unwrap_err().kind(), ErrorKind::Fault);
/// game.step(1).await?;
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A scene had a [`Fault`]. Unless it was the first scene's `enter`, the game can go on.
    Fault,
    /// A setting, an argument or a script is not valid.
    Invalid,
    /// There is no such scene or button.
    NotFound,
    /// The game has quit, or cannot go on.
    Ended,
    /// A save or a replay was refused, is bad, or could not be stored.
    Save,
    /// A replay, or a save or a rewind that was verified, went another way than it should.
    Diverged,
    /// A file could not be read or written.
    Io,
    /// There is no display or no GPU, or drawing failed.
    Graphics,
}

impl Error {
    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn invalid(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// `action` is a verb and its object: "write the report".
    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        let path = path.display();
        Self::new(ErrorKind::Io, format!("cannot {action} {path}: {cause}. Check the path."))
    }

    pub(crate) fn faults(faults: &[Fault]) -> Self {
        let lines: Vec<_> = faults.iter().map(Fault::to_string).collect();
        Self::new(ErrorKind::Fault, lines.join("\n"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Prints the message without escaping it, since this is what a failed test shows.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.message)
    }
}

impl std::error::Error for Error {}

#[cfg(any(feature = "window", all(feature = "render", not(target_family = "wasm"))))]
pub(crate) fn graphics(error: greenroom_render::RenderError) -> Error {
    Error::new(ErrorKind::Graphics, error)
}
