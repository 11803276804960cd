//! A histogram that holds any number of durations in bounded memory.

use std::{collections::BTreeMap, time::Duration};

/// Dropping these bits of a float leaves 32 buckets to each doubling, whose middles are within
/// 1.6% of all that they hold.
const DROPPED_BITS: u32 = 18;

#[derive(Default)]
pub(super) struct Histogram {
    buckets: BTreeMap<u32, u64>,
    pub(super) count: u64,
    pub(super) total: Duration,
    pub(super) longest: Duration,
}

impl Histogram {
    pub(super) fn add(&mut self, time: Duration) {
        *self.buckets.entry(time.as_secs_f32().to_bits() >> DROPPED_BITS).or_default() += 1;
        self.count += 1;
        self.total += time;
        self.longest = self.longest.max(time);
    }

    /// The least duration that this percentage of the samples do not exceed.
    pub(super) fn percentile(&self, percent: u64) -> Duration {
        let (wanted, mut passed) = ((self.count * percent).div_ceil(100), 0);
        let reached = self.buckets.iter().find(|&(_, count)| {
            passed += count;
            passed >= wanted
        });
        let middle = |bucket| f32::from_bits(bucket << DROPPED_BITS | 1 << (DROPPED_BITS - 1));
        let seconds = reached.map_or(0.0, |(bucket, _)| middle(bucket));
        Duration::from_secs_f32(seconds).min(self.longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundred_thousand_times_take_few_buckets_and_keep_their_percentiles() {
        let mut histogram = Histogram::default();
        (1..=100_000).for_each(|micros| histogram.add(Duration::from_micros(micros)));
        assert!(histogram.buckets.len() <= 17 * 32);
        for percent in [1, 50, 99, 100] {
            let error = histogram.percentile(percent).as_secs_f64() / (percent as f64 / 1e3) - 1.0;
            assert!(error.abs() < 0.016, "{percent}: {error}");
        }
    }
}
