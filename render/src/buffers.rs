//! Getting instances to the GPU in memory that is used again. For a large picture, new memory costs
//! more than the batching does.

use wgpu::{Buffer, BufferUsages, MapMode};

use crate::batch::{Instance, SPILL};
use crate::gpu::Gpu;
use crate::sheets::IDLE_FRAMES;

const PIECE_BYTES: u64 = (SPILL * size_of::<Instance>()) as u64;

/// wgpu's `StagingBelt` does much the same, but panics on a lost device.
pub(crate) struct Buffers {
    /// The spilled pieces of the batch that is being made.
    written: Vec<Buffer>,
    /// Pieces come back through it, mapped, once the GPU has read them.
    returned: (flume::Sender<Buffer>, flume::Receiver<Buffer>),
    /// Of the large pictures that this frame no longer has.
    spare: Vec<Buffer>,
    idle_frames: u32,
}

impl Buffers {
    pub(crate) fn new() -> Self {
        Self {
            written: Vec::new(),
            returned: flume::unbounded(),
            spare: Vec::new(),
            idle_frames: 0,
        }
    }

    /// Takes the next [`SPILL`] instances of a batch.
    pub(crate) fn stage(&mut self, gpu: &Gpu, instances: &[Instance]) {
        let piece = self.returned.1.try_recv().unwrap_or_else(|_| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: PIECE_BYTES,
                usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
                mapped_at_creation: true,
            })
        });
        // It fails on a lost device, which `Gpu::check` reports.
        if let Ok(mut bytes) = piece.get_mapped_range_mut(..) {
            bytes.copy_from_slice(bytemuck::cast_slice(instances));
        }
        piece.unmap();
        self.written.push(piece);
        self.idle_frames = 0;
    }

    /// A vertex buffer that starts with what was staged, and then the rest.
    pub(crate) fn finish(&mut self, gpu: &Gpu, rest: &[Instance]) -> Buffer {
        let (staged, rest) = (self.written.len() as u64 * PIECE_BYTES, bytemuck::cast_slice(rest));
        let buffer = match staged + rest.len() as u64 {
            small if staged == 0 => gpu.buffer(small, BufferUsages::VERTEX),
            large => self.spare_or_new(gpu, large.next_power_of_two()),
        };
        gpu.queue.write_buffer(&buffer, staged, rest);
        if staged > 0 {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            for (index, piece) in (0..).zip(self.written.drain(..)) {
                encoder.copy_buffer_to_buffer(&piece, 0, &buffer, index * PIECE_BYTES, PIECE_BYTES);
                let (back, mapped) = (self.returned.0.clone(), piece.clone());
                encoder.map_buffer_on_submit(&piece, MapMode::Write, .., move |outcome| {
                    outcome.ok().and_then(|()| back.send(mapped).ok());
                });
            }
            gpu.queue.submit([encoder.finish()]);
        }
        buffer
    }

    /// Whatever draws from it must have been submitted.
    pub(crate) fn give_back(&mut self, buffer: Buffer) {
        self.spare.extend((buffer.size() >= PIECE_BYTES).then_some(buffer));
    }

    /// Ends a frame.
    pub(crate) fn age(&mut self) {
        self.spare.clear();
        self.idle_frames = self.idle_frames.saturating_add(1);
        if self.idle_frames >= IDLE_FRAMES {
            self.returned.1.drain();
        }
    }

    fn spare_or_new(&mut self, gpu: &Gpu, size: u64) -> Buffer {
        match self.spare.iter().position(|spare| spare.size() == size) {
            Some(place) => self.spare.swap_remove(place),
            None => gpu.buffer(size, BufferUsages::VERTEX),
        }
    }
}
