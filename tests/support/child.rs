//! Other processes. A process connects to a display only once, so some tests need one of their own.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use freewheel_rig::{wait_for, wait_until};

const IN_CHILD: &str = "FREEWHEEL_IN_CHILD";

/// In the test's own process, a command that runs this test again. In that second run, `None`.
pub fn this_test_again() -> Option<Command> {
    std::env::var_os(IN_CHILD).is_none().then(|| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args([thread::current().name().unwrap(), "--exact", "--include-ignored", "--nocapture"]);
        command.env(IN_CHILD, "1");
        command
    })
}

/// A running program, and what it has printed on either stream. Dropping it ends it.
pub struct Program {
    child: Child,
    printed: Arc<Mutex<String>>,
    readers: Vec<JoinHandle<()>>,
}

impl Program {
    pub fn start(command: &mut Command) -> Self {
        let started = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let printed = Arc::<Mutex<String>>::default();
        let collect = |stream: Box<dyn Read + Send>| {
            let printed = Arc::clone(&printed);
            let lines = BufReader::new(stream).lines().map_while(Result::ok);
            thread::spawn(move || lines.for_each(|line| *printed.lock().unwrap() += &(line + "\n")))
        };
        let (output, errors) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        Self { child, readers: vec![collect(Box::new(output)), collect(Box::new(errors))], printed }
    }

    pub fn printed(&self) -> String {
        self.printed.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn until_printed(&self, text: &str) {
        wait_until(&format!("the program to print {text}"), || self.printed().contains(text));
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: i32) {
        // SAFETY: it takes no pointer, and the child has not been reaped, so the id is still its own.
        unsafe { libc::kill(self.child.id() as i32, signal) };
    }

    /// Waits for its end.
    #[track_caller]
    pub fn finish(mut self) -> (ExitStatus, String) {
        let status = wait_for("the program to end", || self.child.try_wait().unwrap());
        self.readers.drain(..).for_each(|reader| reader.join().unwrap());
        (status, self.printed())
    }

    /// Waits for a run of [`this_test_again`] to pass, and returns what it printed.
    #[track_caller]
    pub fn passes(self) -> String {
        let (status, printed) = self.finish();
        assert!(status.success() && printed.contains(" 1 passed"), "{status}:\n{printed}");
        printed
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            // Not `kill`, after which a server would leave its socket behind.
            #[cfg(unix)]
            [libc::SIGTERM, libc::SIGCONT].into_iter().for_each(|signal| self.signal(signal));
            #[cfg(windows)]
            let _ = self.child.kill();
            _ = self.child.wait();
        }
        if thread::panicking() {
            eprintln!("{}", self.printed());
        }
    }
}
