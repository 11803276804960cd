//! Programs that run beside a test.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

/// Asks until there is an answer. The limit only keeps a failure from hanging the suite.
pub(super) fn eventually<T>(mut answer: impl FnMut() -> Option<T>) -> Option<T> {
    (0..1_200).find_map(|_| {
        answer().or_else(|| {
            thread::sleep(Duration::from_millis(50));
            None
        })
    })
}

/// Ends with the test, even one that fails. What it complains of is shown only if the test does.
pub(super) struct Process(pub(super) Child);

impl Process {
    pub(super) fn start(command: &mut Command) -> Self {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child =
            child.unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}. Use tests/run."));
        let complaints = BufReader::new(child.stderr.take().unwrap()).lines();
        thread::spawn(|| complaints.map_while(Result::ok).for_each(|line| eprintln!("{line}")));
        Self(child)
    }

    pub(super) fn lines(&mut self) -> impl Iterator<Item = String> + use<> {
        BufReader::new(self.0.stdout.take().unwrap()).lines().map_while(Result::ok)
    }

    pub(super) fn exit_code(&mut self) -> Option<i32> {
        eventually(|| self.0.try_wait().unwrap()).expect("the program never ended").code()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// The last thing that the probe has printed on each topic.
pub(super) struct Reports(Arc<Mutex<BTreeMap<String, String>>>);

impl Reports {
    pub(super) fn of(probe: &mut Process) -> Self {
        let (lines, seen) = (probe.lines(), Arc::new(Mutex::new(BTreeMap::new())));
        let news = seen.clone();
        thread::spawn(move || {
            for line in lines {
                let (topic, value) = line.split_once(' ').unwrap_or((&line, ""));
                news.lock().unwrap().insert(topic.to_owned(), value.to_owned());
            }
        });
        Self(seen)
    }

    /// The probe's last word on the topic so far.
    pub(super) fn has_said(&self, topic: &str) -> Option<String> {
        self.0.lock().unwrap().get(topic).cloned()
    }

    /// Waits until this is the probe's last word on the topic.
    #[track_caller]
    pub(super) fn sees(&self, topic: &str, value: &str) {
        self.sees_such(topic, |seen| seen == value);
    }

    #[track_caller]
    pub(super) fn sees_such(&self, topic: &str, is_wanted: impl Fn(&str) -> bool) -> String {
        let wanted = eventually(|| self.has_said(topic).filter(|it| is_wanted(it)));
        let Some(wanted) = wanted else { panic!("waited for {topic}, and saw {:?}", self.0) };
        wanted
    }

    /// Waits until this many more have run, and gives their numbers.
    #[track_caller]
    pub(super) fn runs_frames(&self, count: u64) -> std::ops::Range<u64> {
        let first: u64 = self.sees_such("frames", |_| true).parse().unwrap();
        self.sees_such("frames", |now| now.parse::<u64>().unwrap() >= first + count);
        first..first + count
    }
}
