//! Uploads instances through buffers that are reused. For a large picture, allocating new memory
//! costs more than the batching does.

use wgpu::{Buffer, BufferUsages, MapMode};

use crate::atlas::bitmaps::IDLE_FRAMES;
use crate::batch::{CHUNK_LEN, Instance};
use crate::gpu::Gpu;

const CHUNK_BYTES: u64 = (CHUNK_LEN * size_of::<Instance>()) as u64;

/// Staging and vertex buffers. wgpu's `StagingBelt` is similar, but panics on a lost device.
pub(crate) struct InstanceBuffers {
    /// The staging buffers that hold the chunks of the batch that is being built.
    written: Vec<Buffer>,
    /// Staging buffers return through this channel, mapped again, once the GPU has read them.
    returned: (flume::Sender<Buffer>, flume::Receiver<Buffer>),
    /// The vertex buffers of large pictures that the previous frame had and this one does not.
    spare: Vec<Buffer>,
    /// How many frames have passed since a chunk was last staged.
    idle_frames: u32,
}

impl InstanceBuffers {
    pub(crate) fn new() -> Self {
        Self {
            written: Vec::new(),
            returned: flume::unbounded(),
            spare: Vec::new(),
            idle_frames: 0,
        }
    }

    /// Copies the next [`CHUNK_LEN`] instances of a batch into a staging buffer.
    pub(crate) fn stage(&mut self, gpu: &Gpu, instances: &[Instance]) {
        let chunk = self.returned.1.try_recv().unwrap_or_else(|_| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: CHUNK_BYTES,
                usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
                mapped_at_creation: true,
            })
        });
        // Mapping fails on a lost device, which `Gpu::check` reports.
        if let Ok(mut bytes) = chunk.get_mapped_range_mut(..) {
            bytes.copy_from_slice(bytemuck::cast_slice(instances));
        }
        chunk.unmap();
        self.written.push(chunk);
        self.idle_frames = 0;
    }

    /// Returns a vertex buffer that holds the staged instances, followed by `rest`.
    pub(crate) fn finish(&mut self, gpu: &Gpu, rest: &[Instance]) -> Buffer {
        let (staged, rest) = (self.written.len() as u64 * CHUNK_BYTES, bytemuck::cast_slice(rest));
        let buffer = match staged + rest.len() as u64 {
            small if staged == 0 => gpu.buffer(small, BufferUsages::VERTEX),
            large => self.spare_or_new(gpu, large.next_power_of_two()),
        };
        gpu.queue.write_buffer(&buffer, staged, rest);
        if staged > 0 {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            for (index, chunk) in (0..).zip(self.written.drain(..)) {
                encoder.copy_buffer_to_buffer(&chunk, 0, &buffer, index * CHUNK_BYTES, CHUNK_BYTES);
                let (back, mapped) = (self.returned.0.clone(), chunk.clone());
                encoder.map_buffer_on_submit(&chunk, MapMode::Write, .., move |outcome| {
                    outcome.ok().and_then(|()| back.send(mapped).ok());
                });
            }
            gpu.queue.submit([encoder.finish()]);
        }
        buffer
    }

    /// Offers a vertex buffer for reuse. Every draw that reads it must have been submitted.
    pub(crate) fn release(&mut self, buffer: Buffer) {
        self.spare.extend((buffer.size() >= CHUNK_BYTES).then_some(buffer));
    }

    /// Frees the spare vertex buffers, and the staging buffers too if they have long been unused.
    pub(crate) fn end_frame(&mut self) {
        self.spare.clear();
        self.idle_frames = self.idle_frames.saturating_add(1);
        if self.idle_frames >= IDLE_FRAMES {
            self.returned.1.drain();
        }
    }

    fn spare_or_new(&mut self, gpu: &Gpu, size: u64) -> Buffer {
        match self.spare.iter().position(|spare| spare.size() == size) {
            Some(index) => self.spare.swap_remove(index),
            None => gpu.buffer(size, BufferUsages::VERTEX),
        }
    }
}
