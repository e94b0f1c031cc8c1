function text = library_version()
    % LIBRARY_VERSION  The version of emuq.
    %   TEXT = emuq.library_version is text such as '1.2.3'.
    text = emuq_gateway('.version');
end
