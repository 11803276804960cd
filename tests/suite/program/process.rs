//! Child processes that run during a test, and the output of the probe program.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

/// Calls `attempt` until it returns a value, for about a minute at most. The limit only keeps a
/// failure from hanging the suite.
pub(super) fn poll_until_some<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    (0..1_200).find_map(|_| {
        attempt().or_else(|| {
            thread::sleep(Duration::from_millis(50));
            None
        })
    })
}

/// A child process that is killed on drop, even if the test fails. Its stderr is shown only if the
/// test fails.
pub(super) struct Process(pub(super) Child);

impl Process {
    pub(super) fn start(command: &mut Command) -> Self {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child =
            child.unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}. Use tests/run."));
        let stderr = BufReader::new(child.stderr.take().unwrap()).lines();
        thread::spawn(|| stderr.map_while(Result::ok).for_each(|line| eprintln!("{line}")));
        Self(child)
    }

    pub(super) fn lines(&mut self) -> impl Iterator<Item = String> + use<> {
        BufReader::new(self.0.stdout.take().unwrap()).lines().map_while(Result::ok)
    }

    pub(super) fn exit_code(&mut self) -> Option<i32> {
        poll_until_some(|| self.0.try_wait().unwrap()).expect("the program never ended").code()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// The latest value that the probe has printed for each topic.
pub(super) struct ProbeOutput(Arc<Mutex<BTreeMap<String, String>>>);

impl ProbeOutput {
    pub(super) fn of(probe: &mut Process) -> Self {
        let (lines, seen) = (probe.lines(), Arc::new(Mutex::new(BTreeMap::new())));
        let shared = seen.clone();
        thread::spawn(move || {
            for line in lines {
                let (topic, value) = line.split_once(' ').unwrap_or((&line, ""));
                shared.lock().unwrap().insert(topic.to_owned(), value.to_owned());
            }
        });
        Self(seen)
    }

    /// The latest value of the topic, if the probe has printed one.
    pub(super) fn latest(&self, topic: &str) -> Option<String> {
        self.0.lock().unwrap().get(topic).cloned()
    }

    /// Waits until the latest value of the topic is `value`.
    #[track_caller]
    pub(super) fn wait_for(&self, topic: &str, value: &str) {
        self.wait_until(topic, |seen| seen == value);
    }

    /// Waits until `is_wanted` accepts the latest value of the topic, and returns that value.
    #[track_caller]
    pub(super) fn wait_until(&self, topic: &str, is_wanted: impl Fn(&str) -> bool) -> String {
        let wanted = poll_until_some(|| self.latest(topic).filter(|it| is_wanted(it)));
        let Some(wanted) = wanted else { panic!("waited for {topic}, and saw {:?}", self.0) };
        wanted
    }

    /// Waits until `count` more frames have run, and returns their numbers.
    #[track_caller]
    pub(super) fn wait_frames(&self, count: u64) -> std::ops::Range<u64> {
        let first: u64 = self.wait_until("frames", |_| true).parse().unwrap();
        self.wait_until("frames", |now| now.parse::<u64>().unwrap() >= first + count);
        first..first + count
    }
}
