// What signed-in pages add to app.js.
import "./navigation.js";
import "./on-demand.js";
import "./palette/palette.js";
import "./polling.js";
import "./refresh.js";
import "./signed-out.js";
import "./ticking.js";
import "./undo.js";
import "./offline/keeping.js";
import "./offline/reading.js";
import "./offline/queue.js";
