//! Shows Bevy's accessibility nodes to Windows' screen readers.
//!
//! AccessKit's adapter belongs to the thread that owns the window, and must be there before the window shows.
//! So it lives on the event thread, which is sent the tree after each update once a reader has asked for it.

use std::cell::RefCell;
use std::sync::mpsc::{self, Receiver, Sender};
use std::task::Waker;

use accesskit::{ActionHandler, ActivationHandler, Node, NodeId, Role, Tree, TreeId, TreeUpdate};
use accesskit_windows::{HWND, SubclassingAdapter};
use bevy_a11y::{AccessibilityNode, AccessibilityRequested, ActionRequest, ManageAccessibilityUpdates};
use bevy_ecs::prelude::{ChildOf, Children, Entity, World};
use bevy_input_focus::InputFocus;
use bevy_window::{PrimaryWindow, Window};
use freewheel::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use freewheel::{Handle, Result, WindowOptions};

use crate::messages::send_alone;

thread_local! {
    /// Each with its window, which therefore outlives it.
    static ADAPTERS: RefCell<Vec<(SubclassingAdapter, freewheel::Window)>> = const { RefCell::new(Vec::new()) };
}

/// The app's end of one window's adapter.
pub(crate) struct ScreenReader {
    native: freewheel::Window,
    actions: Receiver<ActionRequest>,
}

impl ScreenReader {
    pub(crate) fn create_window(
        world: &World,
        handle: &Handle,
        options: WindowOptions,
    ) -> Result<(freewheel::Window, Self)> {
        let (sender, actions) = mpsc::channel();
        let requested = world.get_resource::<AccessibilityRequested>().cloned().unwrap_or_default();
        let listener = Listener { requested, actions: sender, waker: handle.waker() };
        let native = handle.create_window(options.before_show(move |native| {
            if let Ok(RawWindowHandle::Win32(raw)) = native.window_handle().map(|handle| handle.as_raw()) {
                let adapter =
                    SubclassingAdapter::new(HWND(raw.hwnd.get() as _), listener.clone(), listener.clone());
                ADAPTERS.with_borrow_mut(|adapters| adapters.push((adapter, native.clone())));
            }
        }))?;
        Ok((native.clone(), Self { native, actions }))
    }

    pub(crate) fn deliver_actions(&self, world: &mut World) {
        self.actions.try_iter().for_each(|action| send_alone(world, action));
    }

    pub(crate) fn describe(&self, world: &mut World, window: Entity) {
        let is_wanted = world.get_resource().is_some_and(AccessibilityRequested::get)
            && world.get_resource().is_some_and(ManageAccessibilityUpdates::get);
        if !is_wanted {
            return;
        }
        let (tree, native) = (tree(world, window), self.native.clone());
        // If the event thread has stopped, the next frame says so.
        _ = self.native.handle().post_to_event_thread(move || {
            let events = ADAPTERS.with_borrow_mut(|adapters| {
                adapters.iter_mut().find(|(_, owner)| *owner == native)?.0.update_if_active(|| tree)
            });
            // Outside the borrow, since telling a screen reader may run other closures on this thread.
            events.into_iter().for_each(|events| events.raise());
        });
    }
}

impl Drop for ScreenReader {
    fn drop(&mut self) {
        let native = self.native.clone();
        let detach =
            move || ADAPTERS.with_borrow_mut(|adapters| adapters.retain(|(_, owner)| *owner != native));
        // This waits, so that the window is gone when a program that is ending expects it to be.
        _ = self.native.handle().on_event_thread(detach);
    }
}

/// Bevy does not say which window a node is in, so the primary one gets them all.
fn tree(world: &mut World, window: Entity) -> TreeUpdate {
    let id = |entity: Entity| NodeId(entity.to_bits());
    let mut query = world.query::<(Entity, &AccessibilityNode, Option<&ChildOf>, Option<&Children>)>();
    let is_primary = world.get::<PrimaryWindow>(window).is_some();
    let is_node = |entity: &Entity| {
        is_primary && *entity != window && world.get::<AccessibilityNode>(*entity).is_some()
    };

    let mut root = Node::new(Role::Window);
    root.set_label(world.get::<Window>(window).map_or("", |window| &window.title));
    let mut nodes = Vec::new();
    for (entity, node, parent, children) in query.iter(world).filter(|(entity, ..)| is_node(entity)) {
        let mut node = node.0.clone();
        children
            .into_iter()
            .flatten()
            .filter(|child| is_node(child))
            .for_each(|child| node.push_child(id(*child)));
        nodes.push((id(entity), node));
        if !parent.is_some_and(|parent| is_node(&parent.parent())) {
            root.push_child(id(entity));
        }
    }
    nodes.push((id(window), root));
    let focus = world.get_resource().and_then(InputFocus::get).filter(is_node).unwrap_or(window);
    TreeUpdate { nodes, tree: Some(Tree::new(id(window))), tree_id: TreeId::ROOT, focus: id(focus) }
}

/// The adapter's end, which AccessKit calls on any thread.
#[derive(Clone)]
struct Listener {
    requested: AccessibilityRequested,
    actions: Sender<ActionRequest>,
    waker: Waker,
}

impl ActivationHandler for Listener {
    /// AccessKit shows a placeholder until the next update has made the tree.
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        self.requested.set(true);
        self.waker.wake_by_ref();
        None
    }
}

impl ActionHandler for Listener {
    fn do_action(&mut self, request: accesskit::ActionRequest) {
        if self.actions.send(ActionRequest(request)).is_ok() {
            self.waker.wake_by_ref();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_focused_button_lies_in_its_menu_and_that_in_the_window() {
        let mut world = World::new();
        let window = world.spawn((Window::default(), PrimaryWindow)).id();
        let layout = world.spawn_empty().id();
        let menu = world.spawn((AccessibilityNode(Node::new(Role::Menu)), ChildOf(layout))).id();
        let button = world.spawn((AccessibilityNode(Node::new(Role::Button)), ChildOf(menu))).id();
        world.spawn(ChildOf(menu));
        world.insert_resource(InputFocus::from_entity(button));

        let TreeUpdate { nodes, focus, .. } = tree(&mut world, window);
        let [window, menu, button] = [window, menu, button].map(|entity| NodeId(entity.to_bits()));
        let children = |parent| nodes.iter().find(|(id, _)| *id == parent).unwrap().1.children();
        assert_eq!((children(window), children(menu), focus), (&[menu][..], &[button][..], button));
    }
}
