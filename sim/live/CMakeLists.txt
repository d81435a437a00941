cao_folder(live USES http stores LINKS nlohmann_json::nlohmann_json simdjson::simdjson)
