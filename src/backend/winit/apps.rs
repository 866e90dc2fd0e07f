//! The apps that the event thread serves.

use std::sync::{Arc, Mutex, MutexGuard};

use crate::link::Link;
use crate::sync::Unpoisoned;
use crate::{Error, Result};

struct Apps {
    links: Vec<Arc<Link>>,
    /// Why the event thread has stopped, if it has.
    ending: Option<String>,
}

fn apps() -> MutexGuard<'static, Apps> {
    static APPS: Mutex<Apps> = Mutex::new(Apps { links: Vec::new(), ending: None });
    APPS.lock().unpoisoned()
}

pub(super) fn join(link: &Arc<Link>) -> Result<()> {
    let mut apps = apps();
    if let Some(ending) = &apps.ending {
        return Err(Error::NoDisplay(ending.clone()));
    }
    apps.links.push(Arc::clone(link));
    Ok(())
}

pub(super) fn leave(link: &Arc<Link>) {
    apps().links.retain(|other| !Arc::ptr_eq(other, link));
    link.disconnect("the app has ended");
}

/// Copies the list, since serving an app runs closures that may start another.
pub(super) fn list_into(links: &mut Vec<Arc<Link>>) {
    links.clone_from(&apps().links);
}

pub(super) fn find(link: &Link) -> Option<Arc<Link>> {
    apps().links.iter().find(|other| std::ptr::eq(&***other, link)).cloned()
}

/// The event thread serves no more: tells every app, and refuses new ones. The first reason stands.
pub(super) fn disconnect_all(reason: &str) {
    let mut apps = apps();
    let reason = apps.ending.get_or_insert_with(|| reason.into()).clone();
    let links = std::mem::take(&mut apps.links);
    drop(apps);
    links.iter().for_each(|link| link.disconnect(&*reason));
}

/// The event loop is about to run again.
#[cfg(target_os = "macos")]
pub(super) fn reopen() {
    apps().ending = None;
}
