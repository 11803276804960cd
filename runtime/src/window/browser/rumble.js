// Vibrates the nth gamepad of this name, if the browser can.
export function vibrate(name, nth, strength, seconds) {
  const pad = [...navigator.getGamepads()].filter((it) => it?.id === name)[nth];
  const effect = { duration: seconds * 1000, strongMagnitude: strength, weakMagnitude: strength };
  pad?.vibrationActuator?.playEffect("dual-rumble", effect).catch(() => {});
}
