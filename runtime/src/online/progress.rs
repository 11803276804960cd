/// How far an online match has come on this machine. Frames count from 1.
///
/// ```
#[doc = in_a_test!()]
/// # #[derive(Serialize, Deserialize)] struct Lobby;
/// # impl Scene for Lobby { const NAME: &str = "lobby"; }
/// # #[cfg(feature = "online")] {
/// # let link = Link::new(7).delay(0.05);
/// # let game = || Game::new("duel").scene::<Level>().link(&link).headless(Lobby);
/// # let (mut host, mut guest) = (game().await?, game().await?);
/// # host.with(|_: &mut Lobby, cx| cx.online.host(Level, "here")).await?;
/// # guest.with(|_: &mut Lobby, cx| cx.online.join("here")).await?;
/// for _ in 0..200 {
///     host.step(1).await?;
///     guest.step(1).await?;
/// }
/// let progress: &MatchProgress = host.match_progress().unwrap();
/// assert!(progress.verified >= 60, "both machines agree on the first second");
/// # }
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MatchProgress {
    /// The frame that is on screen, which may rest on predicted input.
    pub frame: u32,
    /// The last frame for which every player's input is known.
    pub confirmed: u32,
    /// The last frame up to which the hashes have matched those of every other player's machine.
    pub verified: u32,
    /// How many times the match has gone back and played frames again.
    pub rollbacks: u64,
    /// The names of the match's scenes, bottom to top.
    pub stack: Vec<&'static str>,
}
