function write_file(file, bytes)
    % WRITE_FILE  Writes bytes to the file that the user named.
    [stream, reason] = fopen(emuq.internal.text('file', file), 'w');
    if stream < 0
        error('emuq:file', 'file %s cannot be written: %s', file, reason);
    end
    written = fwrite(stream, bytes, 'uint8');
    if fclose(stream) ~= 0 || written ~= numel(bytes)
        error('emuq:file', 'file %s could not be written in full', file);
    end
end
