// A time zone, chosen by typing a city.
import { Combobox, fetchJson, listbox, note, option } from "../dates/combobox.js";

class ZoneBox extends Combobox {
  get isSettled() {
    const { value, defaultValue, dataset } = this.input;
    return ["", defaultValue, dataset.taken].includes(value.trim());
  }

  browse() {
    const device = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const { blank } = this.input.dataset;
    const options = [option(device, "This device", device), option("UTC", "UTC"), ...(blank ? [option("", blank)] : [])];
    this.draw(note("Type a city, a country or a name like CET."), listbox("Usual zones", options));
  }

  async lookUp(q) {
    const { zones } = await fetchJson(this.input.dataset.url, { q });
    return {
      options: zones.map(({ place, zone, offset }) => option(zone, place, `${zone} · ${offset}`)),
      meant: zones.length === 1 && zones[0].zone,
      problem: "Nexus knows no such place. Try a large city near it.",
    };
  }

  take(zone) {
    this.input.value = this.input.dataset.taken = zone;
    this.input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

export default function zoneInput(input, signal) {
  new ZoneBox(input, signal);
}
