//! The stack's rules once more, as plainly as they can be said, to check the engine against.

/// A policy's four flags.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flags {
    pub(super) blocks_update: bool,
    pub(super) blocks_input: bool,
    pub(super) opaque: bool,
    pub(super) receives_input: bool,
}

pub(super) type Newcomer = (&'static str, Flags);

#[derive(Clone, Copy, Debug)]
pub(super) enum Verb {
    Push(Newcomer),
    Launch(Newcomer),
    Replace(Newcomer),
    Change(Newcomer),
    Go(Newcomer),
    Pop,
    PopAll,
    Close,
    Stop(&'static str),
    Pause(&'static str),
    Resume(&'static str),
}

pub(super) struct Running {
    pub(super) name: &'static str,
    /// Tells apart the scenes of one name.
    pub(super) serial: usize,
    flags: Flags,
    launched: bool,
    by_hand: bool,
    paused: bool,
}

#[derive(Default)]
pub(super) struct Model {
    pub(super) stack: Vec<Running>,
    pub(super) blurred: bool,
    hooks: Vec<String>,
    started: usize,
}

impl Model {
    pub(super) fn updates(&self, place: usize) -> bool {
        !self.stack[place].paused
    }

    pub(super) fn gets_input(&self, place: usize) -> bool {
        self.updates(place)
            && self.stack[place].flags.receives_input
            && !self.is_under(place, |above| above.blocks_input)
    }

    pub(super) fn is_drawn(&self, place: usize) -> bool {
        !self.is_under(place, |above| above.opaque)
    }

    /// The names of the scenes that pass the test, bottom to top.
    pub(super) fn names(&self, test: fn(&Self, usize) -> bool) -> Vec<&'static str> {
        let places = (0..self.stack.len()).filter(|&place| test(self, place));
        places.map(|place| self.stack[place].name).collect()
    }

    /// Applies one frame's requests, each with its sender's serial, and returns the hooks that run.
    pub(super) fn end_frame(&mut self, requests: &[(Option<usize>, Verb)]) -> Vec<String> {
        for (index, &(sender, verb)) in requests.iter().enumerate() {
            let later_go = requests[index + 1..].iter().any(|it| matches!(it.1, Verb::Go(_)));
            if !(matches!(verb, Verb::Go(_)) && later_go) {
                self.apply(self.stack.iter().position(|it| Some(it.serial) == sender), verb);
            }
        }
        for place in 0..self.stack.len() {
            let covered = self.is_under(place, |above| above.blocks_update);
            let scene = &mut self.stack[place];
            let paused = covered || scene.by_hand || self.blurred;
            if paused != scene.paused {
                scene.paused = paused;
                let hook = if paused { "pause" } else { "resume" };
                self.hooks.push(format!("{hook} {}", scene.name));
            }
        }
        std::mem::take(&mut self.hooks)
    }

    fn apply(&mut self, sender: Option<usize>, verb: Verb) {
        let top = self.stack.len().checked_sub(1);
        match verb {
            Verb::Push(new) => self.enter(self.stack.len(), new, false),
            Verb::Launch(new) => {
                if self.topmost(new.0).is_none() {
                    self.enter(self.stack.len(), new, true);
                }
            }
            Verb::Replace(new) => {
                self.exit(top);
                self.apply(None, Verb::Push(new));
            }
            Verb::Change(new) => {
                if let Some(place) = sender {
                    let launched = self.stack[place].launched;
                    self.exit(sender);
                    self.enter(place, new, launched);
                }
            }
            Verb::Go(new) => {
                self.apply(None, Verb::PopAll);
                self.apply(None, Verb::Push(new));
            }
            Verb::Pop => self.exit(top),
            Verb::PopAll => (0..self.stack.len()).rev().for_each(|place| self.exit(Some(place))),
            Verb::Close => self.exit(sender),
            Verb::Stop(name) => self.exit(self.topmost(name)),
            Verb::Pause(name) | Verb::Resume(name) => {
                if let Some(place) = self.topmost(name) {
                    self.stack[place].by_hand = matches!(verb, Verb::Pause(_));
                }
            }
        }
    }

    fn enter(&mut self, place: usize, (name, own): Newcomer, launched: bool) {
        let harmless = Flags { receives_input: own.receives_input, ..Flags::default() };
        let (flags, serial) = (if launched { harmless } else { own }, self.started);
        self.started += 1;
        let scene = Running { name, serial, flags, launched, by_hand: false, paused: false };
        self.stack.insert(place, scene);
        self.hooks.push(format!("enter {name}"));
    }

    fn exit(&mut self, place: Option<usize>) {
        self.hooks.extend(place.map(|place| format!("exit {}", self.stack.remove(place).name)));
    }

    fn topmost(&self, name: &str) -> Option<usize> {
        self.stack.iter().rposition(|scene| scene.name == name)
    }

    fn is_under(&self, place: usize, blocks: fn(Flags) -> bool) -> bool {
        self.stack[place + 1..].iter().any(|above| blocks(above.flags))
    }
}
