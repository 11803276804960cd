/// How far an online match has come on this machine. Frames count from 1.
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
