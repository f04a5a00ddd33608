//! Standard output and standard error, for a program that must never wait for their reader.

use std::{
    collections::VecDeque,
    io::{self, Write},
    sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

/// Lines beyond this many unwritten bytes are dropped.
const CAPACITY: usize = 4 << 20;

pub static STDOUT: LazyLock<Spool> = LazyLock::new(|| Spool::new(io::stdout()));
pub static STDERR: LazyLock<Spool> = LazyLock::new(|| Spool::new(io::stderr()));

/// A bounded queue of lines, and a thread that writes them.
pub struct Spool(Arc<Shared>);

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    lines: VecDeque<Vec<u8>>,
    /// Counts the line that is being written too.
    bytes: usize,
    dropped: u64,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_for_ever(&self, mut stream: impl Write) {
        loop {
            let waiting = self.changed.wait_while(self.lock(), |queue| queue.lines.is_empty());
            let line = waiting.unwrap_or_else(PoisonError::into_inner).lines.pop_front();
            let line = line.unwrap_or_default();
            let written = stream.write_all(&line).and_then(|()| stream.flush());
            let mut queue = self.lock();
            queue.bytes -= line.len();
            queue.dropped += u64::from(written.is_err());
            self.changed.notify_all();
        }
    }
}

impl Spool {
    fn new(stream: impl Write + Send + 'static) -> Self {
        let shared = Arc::<Shared>::default();
        let writer = shared.clone();
        thread::spawn(move || writer.write_for_ever(stream));
        Self(shared)
    }

    pub fn print(&self, text: &str) {
        self.push(format!("{text}\n").into());
    }

    /// How many lines have been lost, to a full queue or to a stream that failed.
    pub fn dropped(&self) -> u64 {
        self.0.lock().dropped
    }

    /// Waits until every line is out, or none has gone for as long as `patience`.
    pub fn drain(&self, patience: Duration) {
        let mut queue = self.0.lock();
        while queue.bytes > 0 {
            let woken = self.0.changed.wait_timeout(queue, patience);
            let (later, wait) = woken.unwrap_or_else(PoisonError::into_inner);
            if wait.timed_out() {
                return;
            }
            queue = later;
        }
    }

    fn push(&self, line: Vec<u8>) {
        let mut queue = self.0.lock();
        if queue.bytes >= CAPACITY {
            queue.dropped += 1;
        } else {
            queue.bytes += line.len();
            queue.lines.push_back(line);
            self.0.changed.notify_all();
        }
    }
}

/// The logger writes each line in one call.
impl Write for &Spool {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.push(line.to_vec());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn an_unread_stream_costs_bounded_memory_and_each_lost_line_is_counted() {
        let (mut reader, writer) = io::pipe().unwrap();
        let (spool, line) = (Spool::new(writer), "x".repeat(1023));
        (0..10_000).for_each(|_| spool.print(&line));
        assert!(spool.0.lock().bytes <= CAPACITY);

        let mut kept = vec![0; 1024 * (10_000 - spool.dropped() as usize)];
        reader.read_exact(&mut kept).unwrap();
        spool.drain(Duration::MAX);
        assert!(kept.len() >= CAPACITY && spool.0.lock().bytes == 0);
    }

    #[test]
    fn lines_to_a_closed_stream_are_counted() {
        let spool = Spool::new(io::pipe().unwrap().1);
        (0..3).for_each(|_| spool.print("a line"));
        spool.drain(Duration::MAX);
        assert_eq!(spool.dropped(), 3);
    }
}
