//! What the bits of `wParam` and `lParam` mean.

use dpi::{PhysicalPosition, PhysicalSize};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use crate::{Button, Edge, EventKind, Interaction, Vector, WheelUnit};

/// `MK_LBUTTON`, `MK_RBUTTON`, `MK_MBUTTON`, `MK_XBUTTON1` and `MK_XBUTTON2`.
const ANY_BUTTON: usize = 0x0073;

/// In the order of the hit test codes from `HTLEFT`, and of the sizing codes from `WMSZ_LEFT`.
pub(super) const EDGES: [Edge; 8] = {
    use Edge::*;
    [Left, Right, Top, TopLeft, TopRight, Bottom, BottomLeft, BottomRight]
};

/// A message as the system passed it to a window procedure.
#[derive(Clone, Copy, Debug)]
pub(super) struct Message {
    pub(super) hwnd: HWND,
    pub(super) id: u32,
    pub(super) wparam: WPARAM,
    pub(super) lparam: LPARAM,
}

fn low(bits: usize) -> u16 {
    bits as u16
}

fn high(bits: usize) -> u16 {
    (bits >> 16) as u16
}

impl Message {
    pub(super) fn default(self) -> LRESULT {
        // SAFETY: any pointer in the message is as the system gave it to us.
        unsafe { DefWindowProcW(self.hwnd, self.id, self.wparam, self.lparam) }
    }

    /// Signed, since a captured pointer can be left of or above the window.
    pub(super) fn point(self) -> PhysicalPosition<f64> {
        PhysicalPosition::new(low(self.lparam as usize) as i16, high(self.lparam as usize) as i16).cast()
    }

    /// The same message, about another point.
    pub(super) fn at(self, point: PhysicalPosition<i32>) -> Self {
        Self { lparam: (point.y << 16 | point.x & 0xFFFF) as isize, ..self }
    }

    pub(super) fn sizing_edge(self) -> Option<Edge> {
        EDGES.get(self.wparam.checked_sub(WMSZ_LEFT as usize)?).copied()
    }

    pub(super) fn size(self) -> PhysicalSize<u32> {
        PhysicalSize::new(low(self.lparam as usize), high(self.lparam as usize)).cast()
    }

    pub(super) fn dpi(self) -> u32 {
        low(self.wparam).into()
    }

    pub(super) fn wheel(self) -> EventKind {
        let notches = f64::from(high(self.wparam) as i16) / f64::from(WHEEL_DELTA);
        let delta = if self.id == WM_MOUSEHWHEEL {
            Vector { x: notches, y: 0.0 }
        } else {
            Vector { x: 0.0, y: notches }
        };
        EventKind::Wheel { delta, unit: WheelUnit::Notches }
    }

    /// Which button, and whether it went down.
    pub(super) fn button(self) -> (Button, bool) {
        let button = match self.id {
            WM_LBUTTONDOWN..=WM_LBUTTONDBLCLK => Button::Left,
            WM_RBUTTONDOWN..=WM_RBUTTONDBLCLK => Button::Right,
            WM_MBUTTONDOWN..=WM_MBUTTONDBLCLK => Button::Middle,
            _ if high(self.wparam) == XBUTTON1 => Button::Back,
            _ => Button::Forward,
        };
        (button, !matches!(self.id, WM_LBUTTONUP | WM_RBUTTONUP | WM_MBUTTONUP | WM_XBUTTONUP))
    }

    pub(super) fn any_button_down(self) -> bool {
        self.wparam & ANY_BUTTON != 0
    }

    pub(super) fn cursor_is_over_content(self) -> bool {
        u32::from(low(self.lparam as usize)) == HTCLIENT
    }

    pub(super) fn virtual_key(self) -> u16 {
        low(self.wparam)
    }

    /// With `0xE000` for an extended key.
    pub(super) fn scan_code(self) -> u16 {
        let flags = high(self.lparam as usize);
        (flags & 0xFF) | if u32::from(flags) & KF_EXTENDED != 0 { 0xE000 } else { 0 }
    }

    pub(super) fn is_key_down(self) -> bool {
        matches!(self.id, WM_KEYDOWN | WM_SYSKEYDOWN)
    }

    pub(super) fn key_was_down(self) -> bool {
        u32::from(high(self.lparam as usize)) & KF_REPEAT != 0
    }

    /// The low four bits are the system's own.
    pub(super) fn system_command(self) -> u32 {
        self.wparam as u32 & 0xFFF0
    }

    /// What a button message on the window's frame begins.
    pub(super) fn frame_interaction(self) -> Option<Interaction> {
        match (self.id, self.wparam as u32) {
            (WM_NCLBUTTONDOWN, HTCAPTION) => Some(Interaction::Move),
            (WM_NCLBUTTONDOWN, HTSIZEFIRST..=HTSIZELAST | HTGROWBOX) => Some(Interaction::Resize),
            (WM_NCLBUTTONDOWN, HTCLOSE | HTMINBUTTON | HTMAXBUTTON | HTHELP) => Some(Interaction::Hold),
            (WM_NCRBUTTONDOWN, HTCAPTION | HTSYSMENU) => Some(Interaction::Hold),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(id: u32, wparam: u32, lparam: u32) -> Message {
        Message { hwnd: std::ptr::null_mut(), id, wparam: wparam as usize, lparam: lparam as i32 as isize }
    }

    #[test]
    fn a_pointer_above_and_left_of_the_window_is_negative() {
        assert_eq!(message(WM_MOUSEMOVE, 0, 0xFFFE_FFFF).point(), PhysicalPosition::new(-1.0, -2.0));
    }

    #[test]
    fn a_fine_wheel_gives_a_fraction_of_a_notch() {
        let expected = EventKind::Wheel { delta: Vector { x: 0.0, y: -0.25 }, unit: WheelUnit::Notches };
        assert_eq!(message(WM_MOUSEWHEEL, 0xFFE2_0008, 0).wheel(), expected);
    }

    #[test]
    fn side_buttons_are_told_apart() {
        assert_eq!(message(WM_XBUTTONDOWN, 0x0001_0020, 0).button(), (Button::Back, true));
        assert_eq!(message(WM_XBUTTONUP, 0x0002_0000, 0).button(), (Button::Forward, false));
    }

    #[test]
    fn a_repeating_right_control_is_extended_and_was_down() {
        let repeat = message(WM_KEYDOWN, 0x11, 0x411D_0001);
        assert_eq!((repeat.scan_code(), repeat.key_was_down()), (0xE01D, true));
    }

    #[test]
    fn a_drag_of_the_title_is_a_move_command() {
        assert_eq!(message(WM_SYSCOMMAND, SC_MOVE | HTCAPTION, 0).system_command(), SC_MOVE);
    }
}
