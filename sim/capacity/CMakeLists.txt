cao_folder(capacity USES document LINKS nlohmann_json::nlohmann_json)
