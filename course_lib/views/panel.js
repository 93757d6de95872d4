// What a panel needs of its page, and ipywidgets does not give.

// In a notebook's command mode, JupyterLab takes Enter and the up and down keys for itself.
function keepKeys(event) {
  const own = ["Enter", "ArrowUp", "ArrowDown"].includes(event.key);
  const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
  if (event.target.closest?.(".s2r-panel")) {
    event.target.toggleAttribute("data-lm-suppress-shortcuts", own && plain);
  }
}

// A slider's handle has no name for screen readers.
function nameHandle({ target }) {
  const label = target.closest?.(".s2r-panel .widget-slider")?.querySelector("label");
  if (label) target.ariaLabel = label.textContent;
}

export default () => {
  let kernel; // the one that made the panel; undefined where the editor does not tell us
  return {
    initialize({ model }) {
      kernel = model.widget_manager?.kernel;
      addEventListener("keydown", keepKeys, true);
      addEventListener("focusin", nameHandle, true);
      return () => {
        removeEventListener("keydown", keepKeys, true);
        removeEventListener("focusin", nameHandle, true);
      };
    },
    // ipywidgets notices a restart, but not a kernel that is shut down or a server that has gone.
    // Without its class, the panel gives way to its last picture: see ASLEEP in page_style.py.
    render({ el }) {
      let panel;
      const watch = setInterval(() => {
        panel ??= el.closest(".s2r-panel");
        const gone = kernel && (kernel.status === "dead" || kernel.connectionStatus !== "connected");
        panel?.classList.toggle("s2r-panel", !gone);
      }, 300);
      return () => clearInterval(watch);
    },
  };
};
