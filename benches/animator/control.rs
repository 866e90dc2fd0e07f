//! The usual way to animate in somebody else's loop, to hold the animator against.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use crate::host::{Host, request};

/// A helper that posts a tick, waits for the answer, sleeps, and posts the next. It knows no fairness.
pub struct PostAndWait {
    answers: mpsc::Sender<bool>,
    helper: Option<JoinHandle<()>>,
}

impl PostAndWait {
    pub fn start(host: &Host, sleep: impl Fn() + Send + 'static, update: impl Fn() + 'static) -> Self {
        let ((answers, answered), hwnd) = (mpsc::channel(), host.hwnd);
        let answer = answers.clone();
        host.on_request(move || {
            update();
            _ = answer.send(true);
        });
        request(hwnd);
        let helper = thread::spawn(move || {
            while answered.recv() == Ok(true) {
                sleep();
                request(hwnd);
            }
        });
        Self { answers, helper: Some(helper) }
    }
}

impl Drop for PostAndWait {
    fn drop(&mut self) {
        _ = self.answers.send(false);
        self.helper.take().map(JoinHandle::join);
    }
}
