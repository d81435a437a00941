cao_folder(crosscheck USES scenario capacity)
