//! Follows hyperlinks.

use egui::OpenUrl;

/// The system would also open a file or start a program, and a link may come from a stranger's text.
const SCHEMES: [&str; 3] = ["http://", "https://", "mailto:"];

pub(crate) fn open(OpenUrl { url, .. }: &OpenUrl) {
    if !is_harmless(url) {
        return tracing::warn!("the link {url:?} was not opened: it begins with none of {SCHEMES:?}");
    }
    #[cfg(feature = "links")]
    {
        // The system's opener may not return until the browser ends.
        let url = url.clone();
        let opener = std::thread::Builder::new().name("freewheel-egui link".into()).spawn(move || {
            if let Err(error) = open::that_detached(&url) {
                tracing::warn!("the link {url:?} could not be opened: {error}");
            }
        });
        if let Err(error) = opener {
            tracing::warn!("no thread could be started to open a link: {error}");
        }
    }
    #[cfg(not(feature = "links"))]
    tracing::warn!("the link {url:?} was not opened: the feature `links` is off");
}

fn is_harmless(url: &str) -> bool {
    SCHEMES
        .iter()
        .any(|scheme| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme)))
}

#[test]
fn only_web_and_mail_links_reach_the_system() {
    assert!(
        ["https://example.com", "HTTP://example.com", "mailto:me@example.com"].into_iter().all(is_harmless)
    );
    assert!(!["file:///notes.txt", "setup.exe", "--help", "éééééééé", ""].into_iter().any(is_harmless));
}
