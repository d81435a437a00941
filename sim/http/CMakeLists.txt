find_package(CURL 7.85 REQUIRED)
cao_folder(http USES core LINKS CURL::libcurl Threads::Threads)
