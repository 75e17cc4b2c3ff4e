// What is painted over and under a box, for visibility.js. It works from layout and paint order, because hit testing
// misses whatever is scrolled away, inert or has `pointer-events: none`. Where styles cannot tell, it says so.
({ layoutOf, overlap, VIEWPORT }) => {
  const root = document.documentElement;
  const OPAQUE = 0.95;
  const BAND = 200;
  const PICTURES = "img, svg, canvas, video, iframe, embed, object";
  const [BACKGROUNDS, TEXT, TOP_LAYER] = [-0.5, -0.25, 2 ** 32];
  const COLOURS = /(?:rgba?|(?:ok)?l(?:ab|ch)|color)\([^()]*\)/g;

  const memoised = (compute, known = new Map()) => (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key);
  };

  // Red, green and blue up to 255, and alpha up to 1, from any colour syntax.
  let canvas;
  const rgba = memoised((colour) => {
    if (colour.startsWith("rgb")) return [...colour.match(/[\d.]+/g).map(Number), 1].slice(0, 4);
    canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    canvas.clearRect(0, 0, 1, 1);
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
    return [red, green, blue, alpha / 255];
  });
  const coloursIn = (value) => (value.match(COLOURS) ?? []).map(rgba);
  const blend = (top, under) => [0, 1, 2].map((i) => top[i] * top[3] + under[i] * (1 - top[3]));
  const distance = (top, under) => Math.max(...blend(top, under).map((value, i) => Math.abs(value - under[i])));

  const inset = (box, x, y) => ({ left: box.left + x, top: box.top + y, right: box.right - x, bottom: box.bottom - y });
  const holds = (a, b) => a.left <= b.left && a.top <= b.top && a.right >= b.right && a.bottom >= b.bottom;
  const touches = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

  // Something that a person can scroll, or else the one that it lies in. Null is the window.
  function scrollerIn(outer, element, view, [x, y]) {
    const across = x ? element.scrollWidth - element.clientWidth : 0;
    const down = y ? element.scrollHeight - element.clientHeight : 0;
    if (across < 2 && down < 2) return outer;
    const reach = (room, at) => (at < 0 ? [-at, room + at] : [room - at, at]);
    const [[left, right], [up, below]] = [reach(across, element.scrollLeft), reach(down, element.scrollTop)];
    const sweep = (box) =>
      overlap(view, { left: box.left - left, right: box.right + right, top: box.top - up, bottom: box.bottom + below });
    return { outer, sweep };
  }
  const scrolling = document.scrollingElement ?? root;
  const pageView = scrolling && { ...VIEWPORT, right: scrolling.clientWidth, bottom: scrolling.clientHeight };
  const page = scrolling && scrollerIn(null, scrolling, pageView, [true, true]);

  // An element's place in the paint order (CSS 2, appendix E), as a path of [layer, element], and what scrolls it.
  const placeOf = memoised((layout) => {
    const { element, style, box } = layout;
    if (element === root) return { context: [], group: [], path: [], opacity: 1, scroller: page, inner: page, host: page };
    const parent = placeOf(layout.parent);
    const isOnTop = style.position !== "static" && element.matches(":is(:modal, :popover-open)");
    const isItem = /flex|grid/.test(layout.parent.style.display);
    const isPositioned = style.position !== "static";
    const hasIndex = style.zIndex !== "auto" && (isPositioned || isItem);
    const isMoved = [style.transform, style.translate, style.scale].some((value) => value !== "none");
    const isAltered =
      [style.clipPath, style.webkitMaskImage, style.rotate, style.filter].some((value) => value !== "none") ||
      style.mixBlendMode !== "normal" || !/^(none|matrix\([^,]+, 0, 0,)/.test(style.transform);
    const isContext =
      isOnTop || hasIndex || isMoved || isAltered || style.opacity < 1 || /fixed|sticky/.test(style.position) ||
      style.isolation === "isolate" || style.backdropFilter !== "none" || /paint|layout|strict|content/.test(style.contain) ||
      /transform|opacity/.test(style.willChange) || style.contentVisibility === "auto";
    const isAtomic = isItem || style.display.startsWith("inline-") || (style.display === "inline" && element.matches(PICTURES));
    const path =
      isOnTop ? [[TOP_LAYER, element]]
      : isContext || isPositioned ? [...parent.context, [hasIndex ? Number(style.zIndex) : 0, element]]
      : [...parent.group, [isAtomic ? TEXT : BACKGROUNDS, element]];
    const scroller =
      style.position === "sticky" ? { outer: parent.inner, sweep: (same) => same }
      : { fixed: null, absolute: parent.host, static: parent.inner, relative: parent.inner }[style.position];
    const scrolls = [style.overflowX, style.overflowY].map((overflow) => /auto|scroll/.test(overflow));
    const inner = scrolls.includes(true) ? scrollerIn(scroller, element, box, scrolls) : scroller;
    return {
      path, scroller, inner,
      host: isPositioned || isMoved ? inner : parent.host,
      context: isContext ? path : parent.context,
      group: isContext || isPositioned || isAtomic ? path : parent.group,
      opacity: (isOnTop ? 1 : parent.opacity) * style.opacity,
      isAltered: isAltered || parent.isAltered,
    };
  });

  const order = new Map();
  function compare(a, b) {
    for (let i = 0; i < a.length && i < b.length; i++) {
      const difference = a[i][0] - b[i][0] || order.get(a[i][1]) - order.get(b[i][1]);
      if (difference) return difference;
    }
    return a.length - b.length;
  }

  // Every painted box, by what scrolls it and then by horizontal band.
  const surfaces = new Map();
  const bandOf = (y) => Math.floor(Math.max(-1e6, Math.min(y, 1e6)) / BAND);
  function addSurface(element, style, box, place, isPicture) {
    const colour = rgba(style.backgroundColor);
    const hasImage = style.backgroundImage !== "none";
    if (!(colour[3] || hasImage || isPicture) || style.backgroundClip === "text") return;
    const stops = /^[\w-]+-gradient/.test(style.backgroundImage) && style.backgroundSize === "auto"
      ? coloursIn(style.backgroundImage) : [];
    const isSolid = (stops.length && stops.every((stop) => stop[3] === 1)) || (isPicture && isOpaquePicture(element));
    const radius = style.borderTopLeftRadius;
    const side = Math.min(box.right - box.left, box.bottom - box.top);
    const corner = 0.3 * Math.min(parseFloat(radius) * (radius.endsWith("%") ? side / 100 : 1), side / 2);
    const isExact = !place.isAltered && (style.display !== "inline" || element.getClientRects().length === 1);
    const surface = {
      element, box, path: place.path,
      colour: hasImage || isPicture || !isExact ? null : [...colour.slice(0, 3), colour[3] * place.opacity],
      hides: isExact && (isSolid ? 1 : colour[3]) * place.opacity >= OPAQUE && inset(box, corner - 1, -1),
      mayHide: (hasImage || isPicture ? 1 : colour[3]) * place.opacity >= OPAQUE && inset(box, -1, -1),
    };
    if (!surfaces.has(place.scroller)) surfaces.set(place.scroller, memoised(() => []));
    const bands = surfaces.get(place.scroller);
    for (let band = bandOf(box.top); band <= bandOf(box.bottom); band++) bands(band).push(surface);
  }

  // Only a JPEG is sure to have no transparent part.
  const isOpaquePicture = (element) =>
    element.naturalWidth && /^data:image\/jpeg|\.jpe?g($|\?)/i.test(element.currentSrc) &&
    /fill|cover/.test(getComputedStyle(element).objectFit);

  function addGenerated({ element, box, innerClip }, place, side) {
    const style = getComputedStyle(element, side);
    if (style.content === "none" || style.position !== "absolute" || style.display === "none") return;
    if (style.visibility !== "visible" || style.transform !== "none" || style.scale !== "none") return;
    const left = box.left + element.clientLeft + parseFloat(style.left);
    const top = box.top + element.clientTop + parseFloat(style.top);
    const own = { left, top, right: left + parseFloat(style.width), bottom: top + parseFloat(style.height) };
    const path = [...place.context, [Number(style.zIndex) || 0, style]];
    order.set(style, order.size);
    const opacity = place.opacity * style.opacity;
    addSurface(element, style, overlap(innerClip, own), { ...place, path, opacity, scroller: place.inner });
  }

  const rootStyle = root && getComputedStyle(root);
  const isBare = (style) => !rgba(style.backgroundColor)[3] && style.backgroundImage === "none";
  // Its background fills the window, whatever the size of its box.
  const canvasOwner = root && isBare(rootStyle) ? (document.body ?? root) : root;

  function collect(element) {
    const layout = layoutOf(element);
    if (!layout) return;
    order.set(element, order.size);
    const { style, shows, clip, box } = layout;
    if (shows && element !== root && element !== canvasOwner) {
      const isPicture = element.matches(PICTURES);
      if (isPicture || !isBare(style)) addSurface(element, style, overlap(clip, box), placeOf(layout), isPicture);
    }
    const hostsGenerated = shows && style.position !== "static";
    if (hostsGenerated) addGenerated(layout, placeOf(layout), "::before");
    for (const child of layout.children) if (child.nodeType === Node.ELEMENT_NODE) collect(child);
    if (hostsGenerated) addGenerated(layout, placeOf(layout), "::after");
  }

  // The surfaces that a box of that element's content meets, each with all the area that scrolling can move it over.
  function surfacesAt(layout, box) {
    if (!order.size) collect(root);
    const place = placeOf(layout);
    const path = [...place.group, [TEXT, layout.element]];
    const found = [];
    // A line's box is taller than its letters.
    let area = inset(box, Math.min(1, (box.right - box.left) / 4), (box.bottom - box.top) / 4);
    for (let scroller = place.inner; ; area = scroller.sweep(area), scroller = scroller.outer) {
      const bands = surfaces.get(scroller) ?? (() => []);
      const [first, last] = [bandOf(area.top), bandOf(area.bottom)];
      for (const surface of first === last ? bands(first) : new Set([...bands(first), ...bands(last)])) {
        if (touches(surface.box, area)) found.push({ ...surface, area, isOver: compare(surface.path, path) > 0 });
      }
      if (!scroller) return found;
    }
  }

  // A desktop window's other views lie over its page. The driver says where.
  const covers = window[Symbol.for("onlooker")]?.covers ?? [];
  function isUnderView(layout, box) {
    let area = inset(box, 1, (box.bottom - box.top) / 4);
    for (let scroller = placeOf(layout).inner; scroller; scroller = scroller.outer) area = scroller.sweep(area);
    return covers.some((cover) => holds(cover, area));
  }

  // What is left of a box when another is taken out of it.
  const without = (box, cut) => !touches(box, cut) ? [box] : [
    { ...box, bottom: cut.top }, { ...box, top: cut.bottom },
    { ...overlap(box, cut), left: box.left, right: cut.left }, { ...overlap(box, cut), left: cut.right, right: box.right },
  ].filter((part) => part.left < part.right && part.top < part.bottom);

  // Whether those surfaces together leave nothing of an area that they meet. `extent` names which of their boxes counts.
  const fill = (over, extent) => [...new Set(over.map(({ area }) => area))].some((area) => {
    const cuts = over.filter((surface) => surface.area === area && surface[extent]);
    return !cuts.reduce((rest, surface) => rest.flatMap((part) => without(part, surface[extent])), [area]).length;
  });

  // Whether opaque things lie over the box wherever a person scrolls. `own` says which elements do not count.
  // If only pixels can tell, as under a picture or something rotated, it gives a text that describes those covers.
  function coverOf(layout, box, own = () => false) {
    if (covers.length > 0 && isUnderView(layout, box)) return true;
    const over = surfacesAt(layout, box).filter(({ isOver, mayHide, element }) => isOver && mayHide && !own(element));
    if (!over.length || !fill(over, "mayHide")) return false;
    const describe = ({ element, box: { left, top, right, bottom } }) =>
      [element.localName, element.currentSrc?.slice(-99), element.complete, right - left, bottom - top].join();
    return fill(over, "hides") || over.map(describe).join();
  }

  // Whether something opaque lies over the full height of some part of a line's box, wherever a person scrolls.
  const isCrossed = (layout, box) => surfacesAt(layout, box).some(
    ({ isOver, hides, area }) => isOver && hides && hides.top <= area.top && hides.bottom >= area.bottom);

  function canvasColour() {
    const style = getComputedStyle(canvasOwner);
    const colour = rgba(style.backgroundColor);
    if (style.backgroundImage !== "none") return null;
    if (colour[3] === 1) return colour;
    const stated = document.querySelector("meta[name=color-scheme]")?.content ?? "";
    const scheme = rootStyle.colorScheme === "normal" ? stated : rootStyle.colorScheme;
    const isDark = /dark/.test(scheme) && (!/light/.test(scheme) || matchMedia("(prefers-color-scheme: dark)").matches);
    // A frame shows the page behind it. An Electron window has a colour of its own, which light text implies is dark.
    const hasLightText = Math.min(...rgba(getComputedStyle(document.body ?? root).color).slice(0, 3)) > 127;
    if (window !== top || (!isDark && hasLightText && navigator.userAgent.includes("Electron"))) return null;
    return blend(colour, isDark ? [18, 18, 18] : [255, 255, 255]);
  }

  // The one colour behind a box, or null if there is a picture, a gradient or more than one colour.
  function colourBehind(layout, box, without) {
    const under = surfacesAt(layout, box).filter(({ isOver, element }) => !isOver && element !== without);
    const layers = [];
    for (const { colour, box: own, area } of under.sort((a, b) => compare(b.path, a.path))) {
      if (!colour || !holds(inset(own, -1, -1), area)) return null;
      layers.unshift(colour);
      if (colour[3] === 1) break;
    }
    const base = layers[0]?.[3] === 1 ? layers[0] : canvasColour();
    return base && layers.reduce((below, layer) => blend(layer, below), base);
  }

  // Whether an ancestor paints in a way that is not followed here, before an opaque background is reached.
  function hasOtherPaint(layout) {
    if (!layout.element) return false;
    const { element, style } = layout;
    const generated = ["::before", "::after"].map((side) => getComputedStyle(element, side));
    if (generated.some((each) => each.content !== "none" && !isBare(each))) return true;
    if (style.boxShadow.includes("inset") || style.borderImageSource !== "none") return true;
    if (style.backdropFilter !== "none" || element.matches(":modal")) return rgba(style.backgroundColor)[3] < 1;
    return rgba(style.backgroundColor)[3] < 1 && hasOtherPaint(layout.parent);
  }

  // Whether one of the colours differs from what is behind the box by more than `least`, of 255, in some channel.
  function standsOut(colours, least, layout, box, without) {
    const behind = colourBehind(layout, box, without);
    if (!behind) return colours.some((colour) => colour[3]);
    if (colours.some((colour) => distance(colour, behind) > least)) return true;
    return colours.some((colour) => colour[3]) && (placeOf(layout).isAltered || hasOtherPaint(layout));
  }

  return { rgba, coloursIn, distance, holds, coverOf, isCrossed, standsOut };
}
