//! The events that an app has received, and questions about them.

use freewheel::{Code, Control, Event, EventKind, KeyEvent, PhysicalPosition, Vector};

#[derive(Clone, Debug, Default)]
pub struct Log(pub Vec<Event>);

pub fn key_down(code: Code) -> (Control, bool) {
    (code.into(), true)
}

pub fn key_up(code: Code) -> (Control, bool) {
    (code.into(), false)
}

impl Log {
    pub fn kinds(&self) -> impl Iterator<Item = &EventKind> {
        self.0.iter().map(|event| &event.kind)
    }

    pub fn count(&self, kind: &EventKind) -> usize {
        self.kinds().filter(|other| *other == kind).count()
    }

    pub fn has(&self, kind: &EventKind) -> bool {
        self.count(kind) > 0
    }

    pub fn keys(&self) -> Vec<KeyEvent> {
        self.kinds()
            .filter_map(|kind| if let EventKind::Key(key) = kind { Some(*key) } else { None })
            .collect()
    }

    /// Each key or button that went down or up, without repeats.
    pub fn changes(&self) -> Vec<(Control, bool)> {
        let change = |kind: &EventKind| match kind {
            EventKind::Key(key) if !key.repeat => Some((key.code.into(), key.pressed)),
            EventKind::Button(button) => Some((button.button.into(), button.pressed)),
            _ => None,
        };
        self.kinds().filter_map(change).collect()
    }

    pub fn forget(&mut self, code: Code) {
        self.0.retain(|event| !matches!(event.kind, EventKind::Key(key) if key.code == code));
    }

    pub fn released(&self, control: impl Into<Control>) -> bool {
        self.changes().contains(&(control.into(), false))
    }

    pub fn text(&self) -> String {
        self.kinds()
            .filter_map(|kind| if let EventKind::Text(text) = kind { Some(&**text) } else { None })
            .collect()
    }

    pub fn pointer(&self) -> Option<PhysicalPosition<f64>> {
        self.kinds()
            .filter_map(|kind| if let EventKind::PointerMoved(to) = kind { Some(*to) } else { None })
            .last()
    }

    pub fn raw_motion(&self) -> Vector {
        self.sum(|kind| if let EventKind::RawMotion(delta) = kind { Some(*delta) } else { None })
    }

    pub fn wheel(&self) -> Vector {
        self.sum(|kind| if let EventKind::Wheel { delta, .. } = kind { Some(*delta) } else { None })
    }

    fn sum(&self, pick: impl Fn(&EventKind) -> Option<Vector>) -> Vector {
        let mut sum = Vector::default();
        self.kinds().filter_map(pick).for_each(|delta| sum += delta);
        sum
    }
}
