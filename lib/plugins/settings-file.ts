/** Beside an installed plugin: the server's URL and the key. */
export const SETTINGS_FILE = "connection.json";
